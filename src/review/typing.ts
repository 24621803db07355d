import { sentenceTexts } from "../text/sentences";
import { growthOf, piecesBetween, wholeLines, withMargins, type Piece, type Range } from "./pieces";

/**
 * What the user has typed into a text: the pieces that lead from `base`, which holds none of it, to `live`.
 * A change is compared only within the lines that it touches. Every other piece keeps its place in the text.
 */
export class Typing {
  private typed: Set<string> | undefined;

  private constructor(
    readonly base: string,
    readonly live: string,
    readonly pieces: readonly Piece[],
  ) {}

  static between(base: string, live: string): Typing {
    return new Typing(base, live, piecesBetween(base, live));
  }

  /** Those that the user has written or reworded. */
  get sentences(): ReadonlySet<string> {
    return (this.typed ??= new Set(this.pieces.flatMap(({ text }) => sentenceTexts(text))));
  }

  /** After the user has changed the text. */
  follow(live: string): Typing {
    const shorter = Math.min(live.length, this.live.length);
    let [start, kept] = [0, 0];
    while (start < shorter && live[start] === this.live[start]) start++;
    while (start + kept < shorter && live.at(-1 - kept) === this.live.at(-1 - kept)) kept++;
    return this.changedWithin({ start, end: this.live.length - kept }, this.base, live);
  }

  /** @param range of the live text as it was. Neither text has changed outside it. */
  changedWithin(range: Range, base: string, live: string): Typing {
    if (base === live) return new Typing(base, live, []);
    const { start, end } = this.passageAround(range);
    const above = this.pieces.filter(({ at, text }) => at + text.length < start);
    const below = this.pieces.filter(({ at }) => at > end);
    const [baseGrowth, liveGrowth] = [base.length - this.base.length, live.length - this.live.length];
    const baseStart = start - growthOf(above);
    const baseEnd = end - growthOf(this.pieces) + growthOf(below) + baseGrowth;
    const within = piecesBetween(base.slice(baseStart, baseEnd), live.slice(start, end + liveGrowth));
    return new Typing(base, live, [
      ...above,
      ...within.map((piece) => moved(piece, baseStart, start)),
      ...below.map((piece) => moved(piece, baseGrowth, liveGrowth)),
    ]);
  }

  /** Whole lines, which cut through no piece. */
  private passageAround(range: Range): Range {
    for (let { start, end } = range; ;) {
      const passage = withMargins(this.live, wholeLines(this.live, { start, end }));
      const touched = this.pieces.filter(
        ({ at, text }) => at <= passage.end && passage.start <= at + text.length,
      );
      const [first, last] = [touched[0]?.at ?? start, touched.at(-1)];
      const lastEnd = last ? last.at + last.text.length : end;
      if (start <= first && lastEnd <= end) return passage;
      [start, end] = [Math.min(start, first), Math.max(end, lastEnd)];
    }
  }
}

export function moved(piece: Piece, inBefore: number, inAfter: number): Piece {
  return { ...piece, start: piece.start + inBefore, end: piece.end + inBefore, at: piece.at + inAfter };
}
