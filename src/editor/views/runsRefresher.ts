import type * as vscode from "vscode";

/** The Runs view or the Prompts view, as activation registered it. */
export interface RunsTree {
  isVisible(): boolean;
  redraw(): void;
}

/** On Linux, VS Code's watcher stays deaf to a folder that was made together with its parent, as a staged result's is. */
const LOOK_AGAIN_MS = 5000;

/**
 * Redraws a view only when it would look different.
 * During a redraw VS Code forgets the items, so a click or an open menu loses its run.
 */
export class RunsRefresher<Item> implements vscode.Disposable {
  /** What the view was last given. Undefined while it has yet to ask. */
  private shown?: Promise<string>;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly tree: RunsTree,
    private readonly list: () => Promise<Item[]>,
    lookAgainMs = LOOK_AGAIN_MS,
  ) {
    this.timer = setInterval(() => {
      if (tree.isVisible()) void this.refresh();
    }, lookAgainMs);
  }

  items(): Promise<Item[]> {
    const items = this.list();
    this.shown = looksOf(items);
    return items;
  }

  async refresh(): Promise<void> {
    const { shown } = this;
    if (!shown || (await shown) === (await looksOf(this.list()))) return;
    // If the view has asked in the meantime, it has something newer.
    if (this.shown !== shown) return;
    this.shown = undefined;
    this.tree.redraw();
  }

  dispose(): void {
    clearInterval(this.timer);
  }
}

/** The view shows a failure's message in place of the items. */
function looksOf(items: Promise<unknown>): Promise<string> {
  return items.then((list) => JSON.stringify(list), String);
}
