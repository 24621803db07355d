import { growthOf, hunksBetween, sizeOf, withHunks, type Hunk } from "../text/lineDiff";

/** A hunk that awaits a decision, placed in the file as it is now. */
export interface OpenHunk extends Hunk {
  id: number;
  /** The user changed these lines too. It then only inserts, below theirs, so accepting it loses nothing. */
  conflict: boolean;
}

/**
 * A candidate's changes, laid over a file that the user goes on editing.
 * Which hunks are accepted is read from the file itself, so undo, redo and a reload from disk need no bookkeeping.
 */
export class Review {
  private readonly base: string[];
  private readonly hunks: Hunk[];
  private readonly dismissed = new Set<number>();
  private applied: ReadonlySet<Hunk> = new Set();
  /** The file on each side of every accept, since its text alone can't tell an undo from an edit. */
  private readonly appliedIn = new Map<string, ReadonlySet<Hunk>>();
  private live: string[];
  private open: OpenHunk[] = [];

  /** @param base the seed @param proposed the candidate @param live what the file holds now */
  constructor(base: string, proposed: string, live: string) {
    this.base = base.split("\n");
    this.hunks = hunksBetween(this.base, proposed.split("\n"));
    this.live = this.base;
    this.follow(live);
  }

  get openHunks(): OpenHunk[] {
    return this.open.filter(({ id }) => !this.dismissed.has(id));
  }

  /** The hunks that Accept All takes, and that the preview shows. */
  get cleanHunks(): OpenHunk[] {
    return this.openHunks.filter(({ conflict }) => !conflict);
  }

  /** The base, and the hunk as it stands there. */
  original({ id }: OpenHunk): [base: readonly string[], hunk: Hunk] {
    return [this.base, this.hunks[id] as Hunk];
  }

  lineInPreview(hunk: OpenHunk): number {
    return hunk.start + growthOf(this.cleanHunks.filter(({ id }) => id < hunk.id));
  }

  /** The file's text once these hunks are accepted. */
  textWith(hunks: readonly OpenHunk[]): string {
    return withHunks(this.live, hunks).join("\n");
  }

  dismiss(hunks: readonly OpenHunk[]): void {
    for (const { id } of hunks) this.dismissed.add(id);
  }

  /** Call with the file's text after every change to it. */
  follow(live: string): void {
    const [before, known] = [this.live, this.applied];
    this.live = live.split("\n");
    const remembered = this.appliedIn.get(live);
    this.applied = remembered ?? known;
    const userEdits = remembered ? this.restWith(remembered) : this.findApplied();
    if (this.applied !== known) this.appliedIn.set(before.join("\n"), known).set(live, this.applied);
    this.open = this.hunks.flatMap((hunk, id) =>
      this.applied.has(hunk) ? [] : this.placed(hunk, id, userEdits),
    );
  }

  /** Settles on the set of applied hunks that leaves the least for the user to have typed, and returns that rest. */
  private findApplied(): Hunk[] {
    const known = this.applied;
    // A line that the user has rewritten fits its hunk applied or not, and then what was known before stands.
    const costOf = (applied: ReadonlySet<Hunk>, rest: readonly Hunk[]): number =>
      sizeOf(rest) * (this.hunks.length + 1) +
      this.hunks.filter((hunk) => applied.has(hunk) !== known.has(hunk)).length;
    let rest = this.restWith(known);
    for (let improved = true; improved && rest.length > 0;) {
      improved = false;
      const flips = this.hunks.map((flipped) =>
        this.hunks.filter((hunk) => this.applied.has(hunk) !== (hunk === flipped)),
      );
      for (const applied of [[], this.hunks, ...flips].map((hunks) => new Set(hunks))) {
        const other = this.restWith(applied);
        if (costOf(applied, other) >= costOf(this.applied, rest)) continue;
        const flipped = this.hunks.filter((hunk) => applied.has(hunk) !== known.has(hunk));
        if (!flipped.every((hunk) => this.isShown(hunk, applied, other))) continue;
        [this.applied, rest, improved] = [applied, other, true];
        if (rest.length === 0) break;
      }
    }
    return rest;
  }

  /** Whether the file holds any of this side of a hunk. Else the shorter side would win wherever the user rewrote it. */
  private isShown(hunk: Hunk, applied: ReadonlySet<Hunk>, userEdits: readonly Hunk[]): boolean {
    const start = hunk.start + this.shiftOf(hunk, applied);
    const end = start + (applied.has(hunk) ? hunk.lines.length : hunk.end - hunk.start);
    const covering = userEdits.find((edit) => edit.start <= start && end <= edit.end);
    // An accepted removal has no lines to show.
    return !covering || (start === end && applied.has(hunk));
  }

  private shiftOf(hunk: Hunk, applied: ReadonlySet<Hunk>): number {
    return growthOf([...applied].filter((earlier) => earlier.start < hunk.start));
  }

  private restWith(applied: ReadonlySet<Hunk>): Hunk[] {
    const hunks = this.hunks.filter((hunk) => applied.has(hunk));
    return hunksBetween(withHunks(this.base, hunks), this.live);
  }

  private placed(hunk: Hunk, id: number, userEdits: readonly Hunk[]): OpenHunk {
    const shift = this.shiftOf(hunk, this.applied);
    const [start, end] = [hunk.start + shift, hunk.end + shift];
    const inLive = (line: number): number => line + growthOf(userEdits.filter((edit) => edit.end <= line));
    const lastClash = userEdits.findLast((edit) => edit.start < end && start < edit.end);
    if (!lastClash)
      return {
        id,
        conflict: false,
        start: inLive(start),
        end: inLive(start) + end - start,
        lines: hunk.lines,
      };
    const below = inLive(Math.max(end, lastClash.end));
    return { id, conflict: true, start: below, end: below, lines: hunk.lines };
  }
}
