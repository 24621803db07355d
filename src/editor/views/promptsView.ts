import * as vscode from "vscode";
import type { Target } from "../../targets/target";
import { PromptFinder, type ListedPrompt } from "../../tasks/find/promptFinder";
import type { CommandName } from "../names";
import type { Services } from "../services";
import { uriInFolder } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import { lensText } from "./lens";
import { lastRunOf } from "./targetLenses";

/** A command that is called from the view gets one of these. */
export class PromptItem extends vscode.TreeItem {
  declare resourceUri: vscode.Uri;

  constructor(
    label: string,
    /** As the command line takes it: `FILE`, `FILE#NAME` or `FILE:LINE`. */
    readonly target: string,
    /** The same, as settings hold it. It outlives edits that move its line. */
    readonly place: Target,
    readonly tasks: readonly string[],
  ) {
    super(label);
  }
}

export class PromptGroup extends vscode.TreeItem {
  children: PromptItem[] = [];
}

const PREVIEW_LENGTH = 80;
const TOOLTIP_LENGTH = 600;
/** With more files than this, each starts closed. */
const MOST_OPEN_FILES = 20;

/** The Prompts view: each file with likely prompts, and under it those prompts. */
export class PromptsView {
  private readonly finders = new Map<string, PromptFinder>();

  constructor(private readonly services: Services) {}

  async groups(): Promise<PromptGroup[]> {
    const groups = new Map<string, PromptGroup>();
    for (const folder of vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : []) {
      const { fsPath } = folder.uri;
      const finder = this.finders.get(fsPath) ?? new PromptFinder(fsPath);
      this.finders.set(fsPath, finder);
      for (const prompt of await finder.list(new SettingsDraft(folder, this.services.keys).raw)) {
        const uri = uriInFolder(folder, prompt.target.file);
        const group = groups.get(uri.fsPath) ?? groupOf(uri);
        groups.set(uri.fsPath, group);
        group.children.push(await this.itemOf(folder, prompt));
      }
    }
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    for (const group of groups.values())
      group.collapsibleState = groups.size > MOST_OPEN_FILES ? Collapsed : Expanded;
    return [...groups.values()];
  }

  private async itemOf(
    folder: vscode.WorkspaceFolder,
    { target, spec, text, tasks, problem }: ListedPrompt,
  ): Promise<PromptItem> {
    const runs = await Promise.all(
      tasks.map((task) => lastRunOf(this.services.library, folder.uri.fsPath, task)),
    );
    const results = tasks.map((task, at) => `${runs[at]?.short ?? "not yet run"} (task ${task})`);
    const preview = lensText(text, PREVIEW_LENGTH);
    const item = new PromptItem(
      target.name === undefined ? preview || spec : lensText(target.name),
      spec,
      target,
      tasks,
    );
    const icon = problem ? "warning" : runs.some((run) => run?.isConfirmed) ? "pass" : "symbol-string";
    return Object.assign(item, {
      resourceUri: uriInFolder(folder, target.file),
      contextValue: "prompt",
      description: lensText(
        problem ? "can't be found" : results.join("; ") || (target.name === undefined ? "" : preview),
      ),
      tooltip: [
        spec,
        problem ?? lensText(text, TOOLTIP_LENGTH),
        ...runs.flatMap((run) => run?.sentence ?? []),
      ].join("\n\n"),
      iconPath: new vscode.ThemeIcon(icon),
      command: {
        command: "gepa.showPrompt" satisfies CommandName,
        title: "Show",
        arguments: [uriInFolder(folder, target.file), target],
      },
    });
  }
}

function groupOf(uri: vscode.Uri): PromptGroup {
  return Object.assign(new PromptGroup(uri), {
    id: uri.fsPath,
    description: true,
    iconPath: vscode.ThemeIcon.File,
  });
}

/** The prompts that a command was called on: the selected ones if the clicked one is among them. */
export function promptItemsIn(clicked: unknown, selected: unknown): PromptItem[] {
  const all: unknown[] = Array.isArray(selected) && selected.includes(clicked) ? selected : [clicked];
  return all.filter((item) => item instanceof PromptItem);
}
