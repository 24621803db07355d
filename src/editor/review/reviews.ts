import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { frontierOf } from "../../record/frontier";
import type { FileHunk, FileReview } from "../../review/fileReview";
import { reviewLanguageOf, type CommandName } from "../names";
import { noteMilestone } from "../views/walkthrough";
import { saveDocument, textOfDocument } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import {
  columnOf,
  nameOfPreview,
  previewFor,
  previewIn,
  previewUri,
  tabsOf,
  type PreviewName,
} from "./previews";
import { ReviewSession } from "./session";

export type Which = number | "all" | "at-cursor";

/** One tab of a review. */
export interface Shown {
  session: ReviewSession;
  review: FileReview;
}

export const MIX_NOTICE = "This mix of hunks has not been scored";

/** The diff tabs: the real file on one side, and on the other a preview of it with the open hunks accepted. */
export class Reviews implements vscode.Disposable {
  readonly onDidChange: vscode.Event<vscode.Uri>;
  private sessions: ReviewSession[] = [];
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
        for (const { run, candidate } of closed.flatMap((tab) => previewIn(tab) ?? []).map(nameOfPreview))
          if (tabsOf({ run, candidate }).length === 0) this.forget(run, candidate);
      }),
    ];
  }

  /** Opens a tab for each file that the candidate changes. Resolves to whether there was any. */
  async open(runFolder: string, candidateId: string, column?: vscode.ViewColumn): Promise<boolean> {
    const session = await ReviewSession.start(runFolder, candidateId, this.keys);
    const changed = session.reviews.filter(({ openHunks }) => openHunks.length > 0);
    if (changed.length === 0) {
      void vscode.window.showInformationMessage(
        `The file already holds everything that ${candidateId} proposes.`,
      );
      return false;
    }
    this.forget(runFolder, candidateId);
    this.sessions.push(session);
    this.refresh(session);
    for (const review of changed.toReversed()) await showDiff({ session, review }, column);
    noteMilestone("hasReviewed");
    return true;
  }

  async shownIn(uri: vscode.Uri | undefined): Promise<Shown> {
    const { run, candidate, file } = nameOfPreview(previewFor(uri));
    const session = this.find(run, candidate) ?? (await ReviewSession.start(run, candidate, this.keys));
    if (!this.find(run, candidate)) this.sessions.push(session);
    const review = session.reviews.find((one) => one.file === file);
    if (!review) throw new Problem("input", `This run has no target in ${file}.`);
    return { session, review };
  }

  async decide(decision: "accept" | "reject", uri: vscode.Uri | undefined, which: Which): Promise<void> {
    const { session, review } = await this.shownIn(uri);
    const select = (one: FileReview): FileHunk[] => {
      if (which === "all") return decision === "accept" ? session.allOf(one) : one.openHunks;
      return one === review ? hunksFor(review, which) : [];
    };
    if (decision === "accept") await session.accept(select);
    else for (const one of session.reviews) one.dismiss(select(one));
    this.refresh(session);
    if (decision === "accept") noteMilestone("hasAccepted");

    const isSettled = ({ openHunks, trouble }: FileReview): boolean =>
      openHunks.length === 0 && (!trouble || which === "all");
    const settled = session.reviews.filter(isSettled);
    for (const one of settled.toSorted((one) => (one === review ? 1 : -1)))
      await close({ session, review: one });
    const [next] = session.reviews.filter((one) => !isSettled(one));
    if (next && isSettled(review)) await showDiff({ session, review: next });
    if (!next && session.mix) void offerToScore(session);
  }

  /** Goes round the frontier, in the order in which its candidates were made. */
  async step(uri: vscode.Uri | undefined, by: 1 | -1): Promise<void> {
    const { session } = await this.shownIn(uri);
    const { run, candidate } = nameOfPreview(previewFor(uri));
    const column = tabsOf({ run, candidate })[0]?.group.viewColumn;
    const [other] = othersOnFrontier(session).slice(by === 1 ? 0 : -1);
    if (other === undefined) throw new Problem("input", "No other candidate is on the frontier.");
    if (await this.open(run, other, column)) await vscode.window.tabGroups.close(tabsOf({ run, candidate }));
  }

  /** In the diff tab the usual keys would act on the preview, so these two pass them to the real file. */
  async undo(): Promise<void> {
    const shown = await this.shownIn(undefined);
    const viewColumn = tabsOf(nameOf(shown))[0]?.group.viewColumn;
    await vscode.window.showTextDocument(shown.session.uriOf(shown.review), { viewColumn, preview: false });
    await vscode.commands.executeCommand("undo");
    await showDiff(shown);
  }

  async save(): Promise<void> {
    const { session } = await this.shownIn(undefined);
    for (const review of session.reviews)
      await saveDocument(await vscode.workspace.openTextDocument(session.uriOf(review)));
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private find(runFolder: string, candidateId: string): ReviewSession | undefined {
    return this.sessions.find(
      (one) => one.run.journal.folder === runFolder && one.candidateId === candidateId,
    );
  }

  private forget(runFolder: string, candidateId: string): void {
    const session = this.find(runFolder, candidateId);
    this.sessions = this.sessions.filter((one) => one !== session);
  }

  private refresh(session: ReviewSession): void {
    for (const review of session.reviews) this.previewChanged.fire(previewUri(nameOf({ session, review })));
  }

  /** Rebuilds each preview from the live file. From a frozen copy, what the user types would show as a deletion. */
  private follow(document: vscode.TextDocument): void {
    for (const session of this.sessions) {
      const review = session.reviews.find((one) => session.uriOf(one).toString() === document.uri.toString());
      review?.follow(textOfDocument(document));
      if (review) this.refresh(session);
    }
  }
}

/** Starting with the one after this candidate. */
export function othersOnFrontier({ run: { state }, candidateId }: ReviewSession): string[] {
  const frontier = frontierOf(state);
  const at = state.candidates.findIndex(({ id }) => id === candidateId);
  return [...state.candidates.slice(at + 1), ...state.candidates.slice(0, at)]
    .filter((candidate) => frontier.has(candidate) && candidate.parents.length > 0)
    .map(({ id }) => id);
}

/** The hunk with this id, or the nearest to the cursor. */
export function hunksFor(review: FileReview, which: number | "at-cursor"): FileHunk[] {
  if (which !== "at-cursor") return review.openHunks.filter(({ id }) => id === which);
  const cursor = vscode.window.activeTextEditor?.selection.active.line ?? 0;
  const { lines } = review.preview;
  const distance = ({ id, hunk }: FileHunk): number => {
    const first = lines.get(id) ?? 0;
    return Math.max(first - cursor, cursor - (first + Math.max(0, hunk.lines.length - 1)), 0);
  };
  return review.openHunks.sort((one, other) => distance(one) - distance(other)).slice(0, 1);
}

function nameOf({ session, review }: Shown): PreviewName {
  return { run: session.run.journal.folder, candidate: session.candidateId, file: review.file };
}

async function showDiff(shown: Shown, column?: vscode.ViewColumn): Promise<void> {
  const { session, review } = shown;
  const [file, preview] = [session.uriOf(review), previewUri(nameOf(shown))];
  const { languageId } = await vscode.workspace.openTextDocument(file);
  await vscode.languages.setTextDocumentLanguage(
    await vscode.workspace.openTextDocument(preview),
    reviewLanguageOf(languageId),
  );
  const [line = 0] = review.preview.lines.values();
  const viewColumn = column ?? tabsOf(nameOf(shown))[0]?.group.viewColumn ?? columnOf(file);
  // Without `override`, a notebook gets a diff of its own, which has no lenses.
  const options = {
    viewColumn,
    preview: false,
    selection: new vscode.Range(line, 0, line, 0),
    override: true,
  };
  const title = `${basename(file.path)} (review ${session.candidateId})`;
  await vscode.commands.executeCommand("vscode.diff", file, preview, title, options);
}

async function close(shown: Shown): Promise<void> {
  const [tab] = tabsOf(nameOf(shown));
  if (!tab) return;
  // The file comes first: closing its only tab would ask to save it.
  await vscode.window.showTextDocument(shown.session.uriOf(shown.review), {
    viewColumn: tab.group.viewColumn,
    preview: false,
  });
  await vscode.window.tabGroups.close(tabsOf(nameOf(shown)));
}

async function offerToScore({ run }: ReviewSession): Promise<void> {
  if (await vscode.window.showInformationMessage(`${MIX_NOTICE}.`, "Score this mix"))
    await vscode.commands.executeCommand("gepa.scoreMix" satisfies CommandName, run.journal.folder);
}
