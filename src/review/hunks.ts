import { piecesBetween, isBlank, withMargins, withoutMargins, type Piece, type Range } from "./pieces";

/** What the user accepts or rejects as one: changed sentences that follow each other within a paragraph. */
export interface Hunk {
  pieces: readonly Piece[];
  /** So little of either text is in the other that a mix of them would make no sense. */
  isRewrite: boolean;
}

/** Texts are a rewrite of each other where more than this share of each has no counterpart. */
const REWRITTEN = 0.75;
/** A line break that only wraps a sentence. */
const WRAP = /(?<=[\p{L},])\n(?=\p{Ll})/gu;

export function hunksOf(before: string, after: string): Hunk[] {
  const pieces = piecesBetween(before, after);
  const unmatched = pieces.filter(({ isReworded }) => !isReworded);
  const removed = unmatched.reduce((sum, { start, end }) => sum + end - start, 0);
  const added = unmatched.reduce((sum, { text }) => sum + text.length, 0);
  if (removed > REWRITTEN * before.trim().length && added > REWRITTEN * after.trim().length)
    return [{ pieces, isRewrite: true }];

  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const [group, previous] = [groups.at(-1), groups.at(-1)?.at(-1)];
    if (group && previous && belongTogether(before, after, previous, piece)) group.push(piece);
    else groups.push([piece]);
  }
  return groups.map((group) => ({ pieces: group, isRewrite: false }));
}

/** Where pieces stand in the old text and in the new. */
export function rangesOf(pieces: readonly Piece[]): [before: Range, after: Range] {
  const [first, last] = [pieces[0], pieces.at(-1)] as [Piece, Piece];
  return [
    { start: first.start, end: last.end },
    { start: first.at, end: last.at + last.text.length },
  ];
}

function belongTogether(before: string, after: string, one: Piece, next: Piece): boolean {
  if (!isBlank(before.slice(one.end, next.start)))
    return !/[\n.!?。！？]/.test(before.slice(Math.max(0, one.end - 1), next.start + 1).replace(WRAP, " "));
  // A change of white space alone is not worth a decision of its own.
  if (isBlank(before.slice(next.start, next.end) + next.text)) return true;
  const breaksAt = (text: string, offset: number): boolean => {
    const { start, end } = withMargins(text, { start: offset, end: offset });
    return /\n\s*\n/.test(text.slice(start, end));
  };
  // On a side where the first piece has no words, what precedes it would be mistaken for what follows it.
  const [inBefore, inAfter] = rangesOf([one]);
  const endsParagraph = (text: string, range: Range): boolean => {
    const { start, end } = withoutMargins(text, range);
    return start < end && breaksAt(text, end);
  };
  return !endsParagraph(before, inBefore) && !endsParagraph(after, inAfter);
}
