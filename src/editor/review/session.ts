import * as vscode from "vscode";
import { Problem } from "../../problem";
import { Review, type OpenHunk } from "../../review/review";
import { Journal } from "../../runs/journal";
import { followedAnchor } from "../../targets/anchor";
import { spanOf, type Target } from "../../targets/target";
import { readTargets } from "../../tasks/readSettings";
import type { Keys } from "../keys";
import { SettingsDraft } from "../settingsDraft";
import { writeSettings } from "../settingsFile";
import { folderOf, replaceText, textOfDocument, uriInFolder } from "../workspace";

/** One candidate under review on its real file. */
export class ReviewSession {
  private constructor(
    readonly review: Review,
    readonly file: vscode.Uri,
    readonly candidateId: string,
    private target: Target,
    /** The task whose anchor follows accepted edits. */
    private readonly taskName: string | undefined,
  ) {}

  /** Built from the journal alone, so a review comes back after a reload. */
  static async start(runFolder: string, candidateId: string, keys: Keys): Promise<ReviewSession> {
    const folder = folderOf(vscode.Uri.file(runFolder));
    const { journal, state } = await Journal.load(runFolder);
    const [component = "", saved] = Object.entries(journal.header.targets)[0] ?? [];
    const texts = state.candidates.map(({ components }) => components[component] ?? "");
    const candidate = texts[state.candidates.findIndex(({ id }) => id === candidateId)];
    if (candidate === undefined) throw new Problem("input", `This run has no candidate ${candidateId}.`);
    if (!saved)
      throw new Problem("input", "This run's seed came from no file, so there is none to review it on.");

    const file = uriInFolder(folder, saved.file);
    if (vscode.workspace.getWorkspaceFolder(file)?.index !== folder.index) {
      throw new Problem("input", `This run's target, ${saved.file}, is outside the workspace folder.`);
    }
    const document = await vscode.workspace.openTextDocument(file).then(undefined, () => {
      throw new Problem(
        "input",
        `${saved.file} can't be opened. If it has moved, put it back to review this run.`,
      );
    });

    // The task's anchor has followed any edits accepted since the run.
    const [taskName, target = saved] =
      readTargets(new SettingsDraft(folder, keys).raw).find(
        ([name, { file, anchor }]) =>
          name === journal.header.task && file === saved.file && anchor && saved.anchor,
      ) ?? [];
    const live = textOfDocument(document);
    const { start, end } = spanOf(target, live);
    const seed = state.setup?.drafted.includes(component) ? "" : (texts[0] ?? "");
    // If the file holds another candidate of this run, none of it is the user's typing, and all may be replaced.
    const base = texts.find((text) => text === live.slice(start, end)) ?? seed;
    const holding = (text: string): string => live.slice(0, start) + text + live.slice(end);
    return new ReviewSession(
      new Review(holding(base), holding(candidate), live),
      file,
      candidateId,
      target,
      taskName,
    );
  }

  /** @param select picks from the hunks as they stand now, which may be later than the click */
  async accept(select: (review: Review) => OpenHunk[]): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.file);
    const before = textOfDocument(document);
    this.review.follow(before);
    const hunks = select(this.review);
    const after = this.review.textWith(hunks);
    if (after !== before) await replaceText(document, after);
    this.review.dismiss(hunks.filter(({ conflict, lines }) => conflict && lines.length === 0));
    this.review.follow(textOfDocument(document));
    await this.moveAnchor(before, after);
  }

  private async moveAnchor(before: string, after: string): Promise<void> {
    const anchor = this.target.anchor && followedAnchor(this.target.anchor, before, after);
    if (!anchor || anchor === this.target.anchor || this.taskName === undefined) return;
    this.target = { ...this.target, anchor };
    await writeSettings(folderOf(this.file), [[["gepa.tasks", this.taskName, "target"], this.target]]);
  }
}
