import * as vscode from "vscode";
import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import type { Components } from "../../record/events";
import { frontierOf } from "../../record/frontier";
import type { Today } from "../../reports/standingText";
import type { FileHunk, FileReview } from "../../review/fileReview";
import { History } from "../../review/history";
import type { Side } from "../../review/review";
import { safeHunks } from "../../review/safeMixes";
import { savedRunFolders } from "../../runs/runFolders";
import { proposalOf, RunTargets } from "../../tasks/run/runTargets";
import type { RunSummary } from "../run/runLibrary";
import type { Run } from "../run/runner";
import { loadRun } from "../run/savedRuns";
import { todayOf } from "../run/today";
import type { Services } from "../services";
import { folderOf, readInFolder, replaceTexts, textOfDocument, uriInFolder } from "../workspace/documents";
import { catchUp } from "../workspace/notebooks";
import { SettingsDraft } from "../workspace/settingsDraft";
import { writeSettings } from "../workspace/settingsFile";

export type ReviewServices = Pick<Services, "keys" | "library" | "memory">;

/** One tab of a review. */
export interface Shown {
  session: ReviewSession;
  review: FileReview;
}

/** What the latest review accepted, so that after a reload it is still told from the user's typing. */
const RECORD_KEY = "accepted in review";
interface Recorded {
  runFolder: string;
  bases: Components;
}

/** A run under review on its real files, one candidate at a time. */
export class ReviewSession {
  readonly history: History;

  private constructor(
    public run: Run,
    public candidateId: string,
    readonly today: Today,
    readonly reviews: readonly FileReview[],
    private readonly targets: RunTargets,
    private readonly services: ReviewServices,
  ) {
    this.history = new History(reviews);
  }

  /** The journal and the files are enough, so a review comes back after a reload. */
  static async start(
    runFolder: string,
    candidateId: string,
    services: ReviewServices,
  ): Promise<ReviewSession> {
    const folder = folderOf(vscode.Uri.file(runFolder));
    const run = await loadRun(runFolder);
    const today = await todayOf(run, services.keys);
    const { raw } = new SettingsDraft(folder, services.keys);
    const targets = new RunTargets(run.journal.header, raw, folder.uri.fsPath);
    const recorded = services.memory.get<Recorded>(RECORD_KEY);
    const bases = recorded?.runFolder === runFolder ? recorded.bases : undefined;
    const reviews = await targets.reviews(
      run.state,
      candidateId,
      (file) => readInFolder(folder, file),
      bases,
    );
    return new ReviewSession(run, candidateId, today, reviews, targets, services);
  }

  get runFolder(): string {
    return this.run.journal.folder;
  }

  get openHunks(): FileHunk[] {
    return this.reviews.flatMap(({ openHunks }) => openHunks);
  }

  /** What the files hold, if hunks were accepted and it is no text that the run scored. */
  get mix(): Components | undefined {
    const { candidates, setup } = this.run.state;
    const texts = Object.fromEntries(this.reviews.flatMap((review) => Object.entries(review.texts)));
    const isScored = candidates.some(
      ({ components, origin }) => origin !== "trial" && sameText(components, texts),
    );
    const hasAccepted = Object.entries(this.bases).some(
      ([name, base]) => base !== (setup?.drafted.includes(name) ? "" : candidates[0]?.components[name]),
    );
    return hasAccepted && !isScored ? texts : undefined;
  }

  /** Starting with the one after this candidate. */
  get othersOnFrontier(): string[] {
    const { state } = this.run;
    const frontier = frontierOf(state);
    const at = state.candidates.findIndex(({ id }) => id === this.candidateId);
    return [...state.candidates.slice(at + 1), ...state.candidates.slice(0, at)]
      .filter((candidate) => frontier.has(candidate) && candidate.parents.length > 0)
      .map(({ id }) => id);
  }

  uriOf({ file }: FileReview): vscode.Uri {
    return uriInFolder(this.folder, file);
  }

  reviewOf(uri: vscode.Uri | undefined): FileReview | undefined {
    return this.reviews.find((review) => this.uriOf(review).toString() === uri?.toString());
  }

  /** The run that has scored this very mix since the reviewed one began, or is scoring it. */
  async scoredMix(): Promise<RunSummary | undefined> {
    const { mix, run } = this;
    const [seed, { task }] = [run.state.candidates[0], run.journal.header];
    if (!mix || !seed || task === undefined) return undefined;
    for (const folder of await savedRunFolders(this.folder.uri.fsPath, task)) {
      const saved = await this.services.library.summaryOf(folder);
      if (folder === this.runFolder || (saved.time ?? Infinity) < (run.state.startedAt ?? 0)) break;
      if (saved.header?.task !== task || !(saved.mix?.score ?? saved.phase === "running")) continue;
      if (saved.mix && sameText(saved.mix.texts, mix) && sameText(saved.mix.seed, seed.components))
        return saved;
    }
    return undefined;
  }

  /** Offers another candidate. What was accepted, rejected and typed stays so. */
  turnTo(candidateId: string, run = this.run): void {
    const proposal = proposalOf(run.state, candidateId);
    Object.assign(this, { run, candidateId });
    for (const review of this.reviews) review.offer({ proposal });
  }

  readFrozenLines(): void {
    const frozen = this.targets.frozenIn(new SettingsDraft(this.folder, this.services.keys).raw);
    for (const review of this.reviews) review.offer({ frozen });
  }

  /**
   * Changes every file or none, and resolves to those that it changed.
   * @param select picks from the hunks as they stand now, which may be later than the click
   */
  async accept(select: (review: FileReview) => FileHunk[], side: Side): Promise<vscode.Uri[]> {
    const opened = await Promise.all(
      this.reviews.map(async (review) => ({
        review,
        document: await vscode.workspace.openTextDocument(this.uriOf(review)),
      })),
    );
    for (const { document } of opened) await catchUp(document);
    for (const { review, document } of opened) this.history.follow(review, textOfDocument(document), "edit");
    this.readFrozenLines();
    const changes = opened.flatMap(({ review, document }) => {
      const hunks = select(review);
      return hunks.length > 0 ? { review, document, hunks, written: review.written(hunks, side) } : [];
    });
    const edits = changes.filter(({ document, written }) => written.source !== textOfDocument(document));
    // Keep Both has nothing to add where the proposal only removes, and so it is Keep Mine.
    this.history.reject(
      this.candidateId,
      changes.flatMap((change) => (edits.includes(change) ? [] : change.hunks)),
    );
    for (const { review, written } of edits) review.expect(written);
    try {
      await replaceTexts(edits.map(({ document, written }) => [document, written.source]));
      for (const { review, document } of edits) this.history.follow(review, textOfDocument(document), "edit");
    } finally {
      for (const { review } of edits) review.expect(undefined);
    }
    await this.services.memory.update(RECORD_KEY, {
      runFolder: this.runFolder,
      bases: this.bases,
    } satisfies Recorded);
    await writeSettings(
      this.folder,
      edits.flatMap(({ written }) => this.targets.follow(written.targets)),
    );
    return edits.map(({ document }) => document.uri);
  }

  /** With one component, Accept All leaves its conflicts open. Several were scored together, so they go in together. */
  readonly allOf = (review: FileReview): FileHunk[] => {
    if (review.trouble) throw review.trouble;
    const isOneOfSeveral = Object.keys(this.run.journal.header.targets).length > 1;
    if (isOneOfSeveral && review.openHunks.some(({ hunk, frozen }) => hunk.conflict && frozen === undefined))
      throw new Problem(
        "input",
        `${review.file} has a conflict with your edit, so no file was changed. Settle that first.`,
      );
    return safeHunks(review);
  };

  private get folder(): vscode.WorkspaceFolder {
    return folderOf(vscode.Uri.file(this.runFolder));
  }

  private get bases(): Components {
    return Object.fromEntries(this.reviews.flatMap(({ bases }) => Object.entries(bases)));
  }
}
