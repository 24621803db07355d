/** Why a file's text changed. */
export type Cause = "edit" | "undo" | "redo";

interface Moment<T> {
  source: string;
  record: T;
  /** When the file came to be so. It orders the edits of all files, and the rejections between them. */
  time: number;
  isAccept: boolean;
}

/** Each keystroke keeps a copy of the file. Older ones are let go, but for those on each side of an accept. */
const MOST_MOMENTS = 500;

let clock = 0;

export function now(): number {
  return ++clock;
}

/** A file's record at each step of the editor's own undo history, so that undo and redo bring back the right one. */
export class Timeline<T> {
  private readonly moments: Moment<T>[];
  private at = 0;

  constructor(source: string, record: T) {
    this.moments = [{ source, record, time: 0, isAccept: false }];
  }

  get present(): Moment<T> {
    return this.moments[this.at] as Moment<T>;
  }

  get next(): Moment<T> | undefined {
    return this.moments[this.at + 1];
  }

  /** The record that the file had when it last held this text. */
  recordOf(source: string): T | undefined {
    return this.moments.findLast((moment) => moment.source === source)?.record;
  }

  /** Goes to the nearest moment with this text, and says whether there is one. One undo may span many keystrokes. */
  travel(cause: "undo" | "redo", source: string): boolean {
    const found =
      cause === "undo"
        ? this.moments.findLastIndex((moment, index) => index < this.at && moment.source === source)
        : this.moments.findIndex((moment, index) => index > this.at && moment.source === source);
    if (found >= 0) this.at = found;
    return found >= 0;
  }

  add(source: string, record: T, cause: Cause | "accept"): void {
    if (cause === "undo") {
      const time = this.moments[this.at - 1]?.time ?? 0;
      this.moments.splice(this.at, 0, { source, record, time, isAccept: false });
      return;
    }
    this.forgetRedo();
    this.moments.push({ source, record, time: now(), isAccept: cause === "accept" });
    if (this.moments.length > MOST_MOMENTS) {
      const oldest = this.moments.findIndex(
        ({ isAccept }, index) => index > 0 && !isAccept && this.moments[index + 1]?.isAccept === false,
      );
      if (oldest >= 0) this.moments.splice(oldest, 1);
    }
    this.at = this.moments.length - 1;
  }

  forgetRedo(): void {
    this.moments.length = this.at + 1;
  }
}
