import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { OpenHunk, Review } from "../../review/review";
import type { Keys } from "../keys";
import { REVIEW_SCHEME, reviewLanguageOf } from "../names";
import { textOfDocument } from "../workspace";
import { ReviewSession } from "./session";

type Which = number | "all" | "at-cursor";

/** The diff tabs: the real file on one side, and on the other a preview of it with the open hunks accepted. */
export class Reviews implements vscode.Disposable {
  readonly onDidChange: vscode.Event<vscode.Uri>;
  /** By the preview's URI, which names the run and the candidate. */
  private readonly sessions = new Map<string, ReviewSession>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly previewChanged: vscode.EventEmitter<vscode.Uri>,
    private readonly keys: Keys,
  ) {
    this.onDidChange = previewChanged.event;
    this.subscriptions = [
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.follow(document);
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const preview of closed.map(previewIn))
          if (preview && tabsOf(preview).length === 0) this.sessions.delete(preview.toString());
      }),
    ];
  }

  async open(runFolder: string, candidateId: string): Promise<void> {
    const session = await ReviewSession.start(runFolder, candidateId, this.keys);
    const name = basename(session.file.path);
    if (session.review.openHunks.length === 0) {
      void vscode.window.showInformationMessage(
        `The file already holds everything that ${candidateId} proposes.`,
      );
      return;
    }
    const query = new URLSearchParams({ run: runFolder, candidate: candidateId }).toString();
    const preview = vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `/${name}`, query });
    this.sessions.set(preview.toString(), session);
    this.previewChanged.fire(preview);
    await this.showDiff(preview, session);
  }

  async previewOf(preview: vscode.Uri): Promise<string> {
    return (await this.sessionOf(preview)).review.preview;
  }

  async sessionOf(preview: vscode.Uri): Promise<ReviewSession> {
    const query = new URLSearchParams(preview.query);
    const session =
      this.sessions.get(preview.toString()) ??
      (await ReviewSession.start(query.get("run") ?? "", query.get("candidate") ?? "", this.keys));
    this.sessions.set(preview.toString(), session);
    return session;
  }

  async decide(decision: "accept" | "reject", uri: vscode.Uri | undefined, which: Which): Promise<void> {
    const preview = uri?.scheme === REVIEW_SCHEME ? uri : activePreview();
    const session = await this.sessionOf(preview);
    const select = (review: Review): OpenHunk[] => {
      if (which === "all") return decision === "accept" ? review.cleanHunks : review.openHunks;
      return which === "at-cursor"
        ? nearestToCursor(review)
        : review.openHunks.filter(({ id }) => id === which);
    };
    if (decision === "accept") await session.accept(select);
    else session.review.dismiss(select(session.review));

    if (session.review.openHunks.length > 0) {
      this.previewChanged.fire(preview);
      return;
    }
    // The file comes first: closing its only tab would ask to save it.
    const tabs = tabsOf(preview);
    await vscode.window.showTextDocument(session.file, {
      viewColumn: tabs[0]?.group.viewColumn,
      preview: false,
    });
    await vscode.window.tabGroups.close(tabsOf(preview));
  }

  /** In the diff tab the usual keys would act on the preview, so these two pass them to the real file. */
  async undo(): Promise<void> {
    const preview = activePreview();
    const session = await this.sessionOf(preview);
    const { viewColumn } = vscode.window.tabGroups.activeTabGroup;
    await vscode.window.showTextDocument(session.file, { viewColumn, preview: false });
    await vscode.commands.executeCommand("undo");
    await this.showDiff(preview, session);
  }

  async save(): Promise<void> {
    const { file } = await this.sessionOf(activePreview());
    await (await vscode.workspace.openTextDocument(file)).save();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async showDiff(preview: vscode.Uri, { file, candidateId, review }: ReviewSession): Promise<void> {
    const { languageId } = await vscode.workspace.openTextDocument(file);
    await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(preview),
      reviewLanguageOf(languageId),
    );
    const line = review.openHunks[0] ? review.lineInPreview(review.openHunks[0]) : 0;
    const viewColumn = tabsOf(preview)[0]?.group.viewColumn ?? columnOf(file);
    const options = { viewColumn, preview: false, selection: new vscode.Range(line, 0, line, 0) };
    await vscode.commands.executeCommand(
      "vscode.diff",
      file,
      preview,
      `${basename(file.path)} (review ${candidateId})`,
      options,
    );
  }

  /** Rebuilds each preview from the live file. From a frozen copy, what the user types would show as a deletion. */
  private follow(document: vscode.TextDocument): void {
    for (const [preview, { file, review }] of this.sessions) {
      if (file.toString() !== document.uri.toString()) continue;
      review.follow(textOfDocument(document));
      this.previewChanged.fire(vscode.Uri.parse(preview));
    }
  }
}

function nearestToCursor(review: Review): OpenHunk[] {
  const cursor = vscode.window.activeTextEditor?.selection.active.line ?? 0;
  const distance = (hunk: OpenHunk): number => {
    const first = review.lineInPreview(hunk);
    return Math.max(first - cursor, cursor - (first + Math.max(0, hunk.lines.length - 1)), 0);
  };
  return review.openHunks.sort((one, other) => distance(one) - distance(other)).slice(0, 1);
}

function activePreview(): vscode.Uri {
  const preview = previewIn(vscode.window.tabGroups.activeTabGroup.activeTab);
  if (!preview) throw new Problem("input", "Open a candidate's review first.");
  return preview;
}

function previewIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === REVIEW_SCHEME
    ? tab.input.modified
    : undefined;
}

function tabsOf(preview: vscode.Uri): vscode.Tab[] {
  return allTabs().filter((tab) => previewIn(tab)?.toString() === preview.toString());
}

function columnOf(file: vscode.Uri): vscode.ViewColumn {
  const tab = allTabs().find(
    ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === file.toString(),
  );
  return tab?.group.viewColumn ?? vscode.ViewColumn.One;
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}
