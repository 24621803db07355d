import { Problem } from "../problem";
import type { Components } from "../record/events";
import type { RunState } from "../record/state";
import { anchorAt } from "../targets/anchor";
import { KeptParts } from "../requests/keptParts";
import { lineStartsOf } from "../targets/place";
import type { Target } from "../targets/target";
import { TargetFile } from "../targets/targetFile";
import { lineAt } from "../text/lines";
import { changeOf, type Change } from "./change";
import { Review, type OpenHunk } from "./review";

/** An open hunk of one of a file's components. Its id is unique in the file. */
export interface FileHunk {
  id: number;
  change: Change;
  hunk: OpenHunk;
}

export interface Written {
  source: string;
  /** By component, as each can be found in that text. */
  targets: Record<string, Target>;
}

interface Part {
  component: string;
  target: Target;
  review: Review;
  text: string;
}

/** A candidate's changes to one file. Hunks are of the decoded text, so any mix of them can be encoded. */
export class FileReview {
  /** Why the targets can't be found in the file as it is now, while the user is in the middle of an edit. */
  trouble: Problem | undefined;

  private constructor(
    private readonly reader: TargetFile,
    private readonly parts: readonly Part[],
    private source: string,
  ) {}

  /** @param targets those of this file, by component */
  static async open(
    file: string,
    targets: Record<string, Target>,
    source: string,
    state: RunState,
    candidate: Components,
  ): Promise<FileReview> {
    const reader = await TargetFile.open(file, Object.values(targets));
    const parts = Object.entries(targets).map(([component, target]): Part => {
      const { text } = reader.placeOf(target, source);
      const texts = state.candidates.map(({ components }) => components[component] ?? "");
      const seed = state.setup?.drafted.includes(component) ? "" : (texts[0] ?? "");
      // If the file holds another candidate of this run, none of it is the user's typing, and all may be replaced.
      const review = new Review(texts.includes(text) ? text : seed, candidate[component] ?? "", text);
      return { component, target, text, review };
    });
    return new FileReview(reader, parts, source);
  }

  get file(): string {
    return this.reader.file;
  }

  /** What the file holds now, by component. */
  get texts(): Components {
    return Object.fromEntries(this.parts.map(({ component, text }) => [component, text]));
  }

  /** What it would hold once these hunks are accepted. */
  textsWith(hunks: readonly FileHunk[]): Components {
    return Object.fromEntries(this.parts.map((part) => [part.component, textWith(part, hunks)]));
  }

  get openHunks(): FileHunk[] {
    return (this.trouble ? [] : this.parts).flatMap(({ component, review }, index) =>
      review.openHunks.map((hunk) => ({
        id: hunk.id * this.parts.length + index,
        change: changeOf(component, ...review.original(hunk)),
        hunk,
      })),
    );
  }

  /** The hunks that Accept All takes, and that the preview shows. */
  get cleanHunks(): FileHunk[] {
    return this.openHunks.filter(({ hunk }) => !hunk.conflict);
  }

  /** The file with the clean hunks accepted, and the line there of each open hunk. */
  get preview(): { source: string; lines: Map<number, number>; trouble?: Problem } {
    try {
      if (this.trouble) throw this.trouble;
      const { source, targets } = this.rewritten(this.cleanHunks);
      const lines = new Map<number, number>();
      for (const { component, target, review } of this.parts) {
        const place = this.reader.placeOf(targets[component] ?? target, source);
        const starts = lineStartsOf(source, place);
        for (const { id, hunk } of this.openHunks.filter(({ change }) => change.component === component))
          lines.set(id, lineAt(source, starts[review.lineInPreview(hunk)] ?? place.end));
      }
      return { source, lines };
    } catch (error) {
      if (error instanceof Problem) return { source: this.source, lines: new Map(), trouble: error };
      throw error;
    }
  }

  /** The file once these hunks are accepted. Throws if that would lose a placeholder, or can't be encoded. */
  written(hunks: readonly FileHunk[]): Written {
    if (this.trouble) throw this.trouble;
    for (const part of this.parts) {
      const kept = new KeptParts(part.target, this.reader.placeOf(part.target, this.source));
      const after = textWith(part, hunks);
      const lost = kept.lostBetween(part.text, after);
      if (lost !== undefined)
        throw new Problem(
          "input",
          `That would take ${lost} out of the prompt. First accept the hunk that puts it back.`,
        );
    }
    return this.rewritten(hunks);
  }

  /** Call once what `written` gave is in the file. */
  noteWritten({ source, targets }: Written, hunks: readonly FileHunk[]): void {
    // A conflict that only removes has nothing to add, and so nothing in the file would show it as settled.
    this.dismiss(hunks.filter(({ hunk }) => hunk.conflict && hunk.lines.length === 0));
    for (const part of this.parts) part.target = targets[part.component] ?? part.target;
    this.follow(source);
  }

  dismiss(hunks: readonly FileHunk[]): void {
    for (const part of this.parts) part.review.dismiss(hunksOf(part, hunks));
  }

  /** Call with the file's text after every change to it. */
  follow(source: string): void {
    this.source = source;
    try {
      for (const part of this.parts) {
        const place = this.reader.placeOf(part.target, source);
        part.review.follow((part.text = place.text));
        // Edits come one at a time, so an anchor that is renewed after each can't fall far behind.
        if (part.target.anchor) part.target = { ...part.target, anchor: anchorAt(source, place) };
      }
      this.trouble = undefined;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.trouble = error;
    }
  }

  private rewritten(hunks: readonly FileHunk[]): Written {
    const changes = this.parts.map((part) => ({ target: part.target, text: textWith(part, hunks) }));
    const { source, targets } = this.reader.rewritten(this.source, changes);
    const byComponent = this.parts.map(
      ({ component, target }, at) => [component, targets[at] ?? target] as const,
    );
    return { source, targets: Object.fromEntries(byComponent) };
  }
}

function hunksOf({ component }: Part, hunks: readonly FileHunk[]): OpenHunk[] {
  return hunks.filter(({ change }) => change.component === component).map(({ hunk }) => hunk);
}

function textWith(part: Part, hunks: readonly FileHunk[]): string {
  return part.review.textWith(hunksOf(part, hunks));
}
