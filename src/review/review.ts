import { sentenceTexts } from "../text/sentences";
import { hunksOf, rangesOf, type Hunk } from "./hunks";
import { overlay, type Overlaid } from "./overlay";
import { growthOf, isBlank, wholeLines, withEdits, withoutMargins, type Piece, type Range } from "./pieces";
import { moved, Typing } from "./typing";

interface Offered extends Hunk {
  id: number;
}

/** A hunk that has not been accepted. Its range is in the live text. */
export interface OpenHunk extends Offered, Range {
  /** The same for this change of this proposal, whatever else is accepted or typed. */
  key: string;
  /** The user has changed some of the same words. */
  conflict: boolean;
  edits: readonly (Overlaid & { piece: Piece })[];
}

/** What to take where a hunk conflicts. The rest of it merges either way. */
export type Side = "proposal" | "both";

export interface Sides {
  mine: string;
  proposal: string;
  /** To keep both would give a third text. */
  hasBoth: boolean;
}

/**
 * A proposal laid over a text that the user goes on editing. It never changes: each step gives a new one.
 * An accepted hunk moves into the base, so it is never offered again, and is never mistaken for typing.
 */
export class Review {
  private open: OpenHunk[] | undefined;

  private constructor(
    private readonly typing: Typing,
    readonly proposed: string,
    private readonly offered: readonly Offered[] = hunksOf(typing.base, proposed).map((hunk, id) => ({
      ...hunk,
      id,
    })),
  ) {}

  /** @param base the live text without the user's typing */
  static of(base: string, proposed: string, live: string): Review {
    return new Review(Typing.between(base, live), proposed);
  }

  get base(): string {
    return this.typing.base;
  }

  get live(): string {
    return this.typing.live;
  }

  get openHunks(): readonly OpenHunk[] {
    return (this.open ??= this.overlaid());
  }

  /** After the user has changed the text. */
  follow(live: string): Review {
    return live === this.live ? this : new Review(this.typing.follow(live), this.proposed, this.offered);
  }

  /** The same text and typing under another proposal. */
  against(proposed: string): Review {
    return proposed === this.proposed ? this : new Review(this.typing, proposed);
  }

  accept(hunks: readonly OpenHunk[], side: Side): Review {
    if (hunks.length === 0) return this;
    const taken = this.openHunks.filter((hunk) => hunks.includes(hunk));
    const pieces = taken.flatMap((hunk) => hunk.pieces);
    const [base, { text }] = [withEdits(this.base, pieces), this.textWith(taken, side)];
    const range = {
      start: Math.min(...taken.map(({ start }) => start)),
      end: Math.max(...taken.map(({ end }) => end)),
    };
    let growth = 0;
    const offered = this.offered.flatMap((hunk) => {
      if (!taken.some(({ id }) => id === hunk.id))
        return { ...hunk, pieces: hunk.pieces.map((piece) => moved(piece, growth, 0)) };
      growth += growthOf(hunk.pieces);
      return [];
    });
    return new Review(this.typing.changedWithin(range, base, text), this.proposed, offered);
  }

  /** The text once these hunks are accepted, and where each open hunk then stands in it. */
  textWith(hunks: readonly OpenHunk[], side: Side): { text: string; ranges: Map<OpenHunk, Range> } {
    const [parts, ranges] = [[] as string[], new Map<OpenHunk, Range>()];
    let [length, read, margin] = [0, 0, ""];
    const write = (part: string): void => {
      if (part === "") return;
      const runsOn = !isBlank(parts.at(-1)?.slice(-1) ?? "") && !isBlank(part.charAt(0));
      parts.push(runsOn ? margin + part : part);
      length += parts.at(-1)?.length ?? 0;
      margin = "";
    };
    const copyUpTo = (offset: number): void => write(this.live.slice(read, (read = Math.max(read, offset))));
    for (const hunk of this.openHunks) {
      let start: number | undefined;
      for (const edit of hunk.edits.filter(({ status }) => status !== "held")) {
        copyUpTo(edit.start);
        start ??= length;
        const keepsMine = !hunks.includes(hunk) || (edit.status === "conflict" && side === "both");
        if (keepsMine) copyUpTo(edit.end);
        else read = edit.end;
        if (!hunks.includes(hunk) || (keepsMine && this.addsNothing(edit))) continue;
        const needed = keepsMine || edit.needsMargins ? this.marginOf(edit.piece) : "";
        margin ||= needed;
        write(keepsMine ? edit.text.trim() : edit.text);
        margin ||= needed;
      }
      ranges.set(hunk, { start: start ?? length, end: length });
    }
    copyUpTo(this.live.length);
    return { text: parts.join(""), ranges };
  }

  sidesOf({ edits }: OpenHunk): Sides {
    const conflicts = edits.filter(({ status }) => status === "conflict");
    const mineIn = ({ start, end }: Range): string => this.live.slice(start, end);
    return {
      mine: conflicts.map(mineIn).join(" "),
      proposal: conflicts.map(({ text }) => text).join(" "),
      hasBoth:
        conflicts.some((edit) => !isBlank(mineIn(edit))) && conflicts.some((edit) => !this.addsNothing(edit)),
    };
  }

  private overlaid(): OpenHunk[] {
    let taken = 0;
    return this.offered.flatMap((hunk) => {
      const laid = hunk.pieces.map((piece) => ({ ...overlay(piece, this.proposed, this.typing), piece }));
      if (laid.every(({ status }) => status === "held")) return [];
      // One edit of the user's may clash with several pieces. Only the first stands to replace it.
      const edits = laid.map((edit) => {
        if (edit.status === "held") return edit;
        const start = Math.max(taken, edit.start);
        return { ...edit, start, end: (taken = Math.max(start, edit.end)) };
      });
      const [removed, added] = rangesOf(hunk.pieces);
      return {
        ...hunk,
        key: `${added.start} ${added.end} ${this.base.slice(removed.start, removed.end)}`,
        start: laid.reduce((least, { start }) => Math.min(least, start), Infinity),
        end: edits.reduce((most, { end }) => Math.max(most, end), 0),
        conflict: edits.some(({ status }) => status === "conflict"),
        edits,
      };
    });
  }

  private addsNothing({ start, end, text }: Overlaid): boolean {
    const mine = sentenceTexts(this.live.slice(start, end));
    return sentenceTexts(text).every((sentence) => mine.includes(sentence));
  }

  /** A line break with its indentation where the piece has lines to itself, and else a space. */
  private marginOf({ at, text }: Piece): string {
    const words = withoutMargins(this.proposed, { start: at, end: at + text.length });
    const lines = wholeLines(this.proposed, words);
    const indentation = this.proposed.slice(lines.start, words.start);
    const endsLine = words.start === words.end || isBlank(this.proposed.slice(words.end, lines.end));
    return isBlank(indentation) && endsLine ? `\n${indentation}` : " ";
  }
}
