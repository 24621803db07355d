import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { versionName } from "../../reports/names";
import { loadRun } from "../run/savedRuns";
import { noteMilestone } from "../views/walkthrough";
import { textOfDocument } from "../workspace/documents";
import { nameOf, nameOfPreview, previewFor, previewIn, previewUriOf, tabsOf } from "./previews";
import { SaveTogether } from "./saveTogether";
import { ReviewSession, type ReviewServices, type Shown } from "./session";
import { showDiff, showFile } from "./tabs";

/** The diff tabs: the real file on one side, and on the other a preview of it with the open hunks accepted. */
export class Reviews implements vscode.Disposable {
  readonly onDidChange: vscode.Event<vscode.Uri>;
  readonly saveTogether = new SaveTogether();
  /** By run. One whose last hunk is settled stays until the user types, so that the decision can be undone. */
  private readonly sessions = new Map<string, ReviewSession>();
  private turns: Promise<unknown> = Promise.resolve();
  private undoOfferedIn = "";
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(
    private readonly previewChanged: vscode.EventEmitter<vscode.Uri>,
    private readonly services: ReviewServices,
  ) {
    this.onDidChange = previewChanged.event;
    this.subscriptions = [
      this.saveTogether,
      vscode.workspace.onDidChangeTextDocument((change) => {
        if (change.contentChanges.length > 0) this.follow(change);
      }),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (!change.affectsConfiguration("gepa.tasks")) return;
        for (const session of this.sessions.values()) {
          session.readFrozenLines();
          this.refresh(session);
        }
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const { run } of closed.flatMap((tab) => previewIn(tab) ?? []).map(nameOfPreview))
          if (tabsOf({ run }).length === 0 && this.sessions.get(run)?.openHunks.length)
            this.sessions.delete(run);
        this.offerUndoInFiles();
      }),
    ];
  }

  /** Keys come faster than edits are made, and each must find the hunks as the one before it left them. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turns.then(work);
    this.turns = result.catch(() => undefined);
    return result;
  }

  /** Opens a tab for each file that the candidate changes. */
  open(runFolder: string, candidateId: string): Promise<void> {
    return this.inTurn(async () => {
      const known = tabsOf({ run: runFolder }).length > 0 ? this.sessions.get(runFolder) : undefined;
      const session = known ?? (await ReviewSession.start(runFolder, candidateId, this.services));
      // A run that is going on has new candidates.
      if (known) known.run = await loadRun(runFolder);
      if (await this.turnTo(session, [candidateId])) return;
      const trouble = session.reviews.find((review) => review.trouble)?.trouble;
      if (trouble) throw trouble;
      const rejected = known?.history.hasRejected(candidateId) ? ", but for what you rejected" : "";
      void vscode.window.showInformationMessage(
        `The file already holds everything that ${versionName(session.run.state, candidateId)} proposes${rejected}.`,
      );
    });
  }

  /** Shows the first of these candidates that has anything to offer, and resolves to whether one has. */
  async turnTo(session: ReviewSession, candidateIds: readonly string[]): Promise<boolean> {
    const { runFolder: run, candidateId: earlier } = session;
    const hasHunks = candidateIds.some((id) => {
      session.turnTo(id);
      return session.openHunks.length > 0;
    });
    if (!hasHunks) {
      session.turnTo(earlier);
      return false;
    }
    this.sessions.set(run, session);
    this.refresh(session);
    const column = tabsOf({ run })[0]?.group.viewColumn;
    const isSame = session.candidateId === earlier;
    for (const review of session.reviews.filter(({ openHunks }) => openHunks.length === 0)) {
      // Closing a changed file's only tab would ask to save it.
      const [left] = isSame ? [] : tabsOf({ run, file: review.file });
      if (left?.isDirty) await showFile({ session, review });
    }
    for (const review of session.reviews.filter(({ openHunks }) => openHunks.length > 0).reverse())
      await showDiff({ session, review }, { column });
    const current = tabsOf({ run, candidate: session.candidateId });
    await vscode.window.tabGroups.close(tabsOf({ run }).filter((tab) => !current.includes(tab)));
    noteMilestone("hasReviewed");
    return true;
  }

  async shownIn(uri: vscode.Uri | undefined): Promise<Shown> {
    const { run, candidate, file } = nameOfPreview(previewFor(uri));
    const started = this.sessions.get(run) ?? (await ReviewSession.start(run, candidate, this.services));
    const session = this.sessions.get(run) ?? started;
    this.sessions.set(run, session);
    const review = session.reviews.find((one) => one.file === file);
    if (!review) throw new Problem("input", `This run has no target in ${file}.`);
    return { session, review };
  }

  /** The review whose tab on this file was closed by the latest thing that the user did. */
  justClosedOn(file: vscode.Uri | undefined): Shown | undefined {
    return this.justDecided.findLast(
      (shown) => shown.session.reviewOf(file) === shown.review && tabsOf(nameOf(shown)).length === 0,
    );
  }

  refresh(session: ReviewSession): void {
    for (const review of session.reviews) this.previewChanged.fire(previewUriOf({ session, review }));
    this.offerUndoInFiles();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private get justDecided(): Shown[] {
    return [...this.sessions.values()].flatMap((session) => {
      const step = session.history.toUndo;
      // One Accept All may have changed several.
      const accepted = session.reviews.filter(({ timeline }) => timeline.present.isAccept);
      const files = step?.kind === "rejection" ? step.files : step?.kind === "accept" ? accepted : [];
      return files.map((review) => ({ session, review }));
    });
  }

  /**
   * In these files the editor's own undo would skip a rejection, and take back the typing before it.
   * The key is bound before a tab closes, so that no press comes too early for it.
   */
  private offerUndoInFiles(): void {
    const names = this.justDecided.map(({ review }) => basename(review.file));
    if (String(names) === this.undoOfferedIn) return;
    this.undoOfferedIn = String(names);
    void vscode.commands.executeCommand("setContext", "gepa.justReviewed", names);
  }

  /** Rebuilds each preview from the live file. From a frozen copy, what the user types would show as a deletion. */
  private follow({ document, reason }: vscode.TextDocumentChangeEvent): void {
    const { Undo, Redo } = vscode.TextDocumentChangeReason;
    const cause = reason === Undo ? "undo" : reason === Redo ? "redo" : "edit";
    for (const [run, session] of this.sessions) {
      const review = session.reviewOf(document.uri);
      if (!review) continue;
      session.history.follow(review, textOfDocument(document), cause);
      if (cause === "edit" && tabsOf({ run }).length === 0) this.sessions.delete(run);
      this.refresh(session);
    }
  }
}
