import * as vscode from "vscode";
import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import type { Components } from "../../record/events";
import type { FileHunk, FileReview } from "../../review/fileReview";
import { RunTargets } from "../../tasks/run/runTargets";
import type { Run } from "../run/runner";
import { loadRun } from "../run/savedRuns";
import { folderOf, readInFolder, replaceTexts, textOfDocument, uriInFolder } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { SettingsDraft } from "../workspace/settingsDraft";
import { writeSettings } from "../workspace/settingsFile";

/** One candidate under review on its real files. */
export class ReviewSession {
  private hasAccepted = false;

  private constructor(
    readonly run: Run,
    readonly candidateId: string,
    readonly reviews: readonly FileReview[],
    private readonly folder: vscode.WorkspaceFolder,
    private readonly targets: RunTargets,
  ) {}

  /** Built from the journal alone, so a review comes back after a reload. */
  static async start(runFolder: string, candidateId: string, keys: Keys): Promise<ReviewSession> {
    const folder = folderOf(vscode.Uri.file(runFolder));
    const run = await loadRun(runFolder);
    const targets = new RunTargets(
      run.journal.header,
      new SettingsDraft(folder, keys).raw,
      folder.uri.fsPath,
    );
    const reviews = await targets.reviews(run.state, candidateId, (file) => readInFolder(folder, file));
    return new ReviewSession(run, candidateId, reviews, folder, targets);
  }

  uriOf({ file }: FileReview): vscode.Uri {
    return uriInFolder(this.folder, file);
  }

  /** What the files hold, if hunks were accepted and it is no text that the run scored. */
  get mix(): Components | undefined {
    const texts = Object.fromEntries(this.reviews.flatMap((review) => Object.entries(review.texts)));
    const isScored = this.run.state.candidates.some(
      ({ components, origin }) => origin !== "trial" && sameText(components, texts),
    );
    return this.hasAccepted && !isScored ? texts : undefined;
  }

  /**
   * Changes every file or none.
   * @param select picks from the hunks as they stand now, which may be later than the click
   */
  async accept(select: (review: FileReview) => FileHunk[]): Promise<void> {
    const opened = await Promise.all(
      this.reviews.map(async (review) => ({
        review,
        document: await vscode.workspace.openTextDocument(this.uriOf(review)),
      })),
    );
    const changes = opened.flatMap(({ review, document }) => {
      review.follow(textOfDocument(document));
      const hunks = select(review);
      return hunks.length > 0 ? { review, document, hunks, written: review.written(hunks) } : [];
    });
    await replaceTexts(changes.map(({ document, written }) => [document, written.source]));
    this.hasAccepted ||= changes.length > 0;
    for (const { review, document, hunks, written } of changes)
      review.noteWritten({ ...written, source: textOfDocument(document) }, hunks);
    await writeSettings(
      this.folder,
      changes.flatMap(({ written }) => this.targets.follow(written.targets)),
    );
  }

  /** With one component, Accept All leaves its conflicts open. Several were scored together, so they go in together. */
  readonly allOf = (review: FileReview): FileHunk[] => {
    if (review.trouble) throw review.trouble;
    const isOneOfSeveral = Object.keys(this.run.journal.header.targets).length > 1;
    if (isOneOfSeveral && review.openHunks.some(({ hunk }) => hunk.conflict))
      throw new Problem(
        "input",
        `${review.file} has a conflict with your edit, so no file was changed. Settle that first.`,
      );
    return review.cleanHunks;
  };
}
