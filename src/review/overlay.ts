import { timesIn } from "../text/lines";
import { likeness, sentenceTexts } from "../text/sentences";
import { mergeWords } from "./mergeWords";
import { isBlank, withMargins, withoutMargins, type Edit, type Piece, type Range } from "./pieces";
import type { Typing } from "./typing";

/** A proposed piece as an edit of the live text. */
export interface Overlaid extends Edit {
  /** A held piece is in the text already. */
  status: "clean" | "conflict" | "held";
  /** The user's edit beside it may have taken the white space that kept it from its neighbours. */
  needsMargins: boolean;
}

/** An added sentence this like one that the user added at the same place is a copy of it, with a word changed. */
const NEAR_COPY = 0.75;

/** Lays a piece that was cut from the base over what the user has typed since. */
export function overlay(piece: Piece, proposed: string, typing: Typing): Overlaid {
  const { base, live, pieces } = typing;
  const reach = withMargins(base, piece);
  const near = pieces.filter(({ start, end }) => start <= reach.end && reach.start <= end);
  const [old, wanted] = [base.slice(piece.start, piece.end), sentenceTexts(piece.text)];
  const words = withoutMargins(base, piece);
  const repeats = ({ text, isReworded }: Piece): boolean =>
    !isReworded &&
    sentenceTexts(text).some((typed) =>
      wanted.some((one) => likeness(one, typed) >= (piece.isReworded ? 1 : NEAR_COPY)),
    );
  const clashing = near.filter((typed) => overlap(withoutMargins(base, typed), words) || repeats(typed));
  const range = liveRangeOf(piece, clashing, typing);
  const as = (status: Overlaid["status"], text = piece.text): Overlaid => ({
    ...range,
    text,
    status,
    needsMargins: near.some(({ isReworded }) => !isReworded),
  });
  // The user may have put the same sentences somewhere else, or moved there those that the proposal moves here.
  const isElsewhere = (one: string): boolean =>
    typing.sentences.has(one) && timesIn(live, one) >= timesIn(proposed, one);
  if (isBlank(old) && wanted.length > 0 && wanted.every(isElsewhere)) return as("held");
  if (near.length === 0) return as("clean");
  if (isBlank(old + piece.text))
    return as(clashing.length > 0 || near.some(({ isReworded }) => !isReworded) ? "held" : "clean");

  const mine = live.slice(range.start, range.end);
  const [toRemove, typed] = [new Set(sentenceTexts(old)), near.flatMap(({ text }) => sentenceTexts(text))];
  const isOldGone = !sentenceTexts(mine).some((one) => toRemove.has(one) && !wanted.includes(one));
  const isNewThere =
    wanted.length > 0 ? wanted.every((one) => typed.includes(one)) : !clashing.some((one) => one.isReworded);
  if (isOldGone && isNewThere) return as("held");

  const [only, another] = clashing;
  if (!only || (wanted.length === 0 && clashing.every(({ text }) => isBlank(text)))) return as("clean");
  const isSameSentence =
    !another && only.isReworded && piece.isReworded && only.start === piece.start && only.end === piece.end;
  const merged = isSameSentence ? mergeWords(old, only.text, piece.text) : undefined;
  return merged === undefined ? as("conflict") : as(merged === mine ? "held" : "clean", merged);
}

function overlap(one: Range, other: Range): boolean {
  return one.start < other.end && other.start < one.end;
}

/** It takes in the typing that clashes with the piece, and stops short of all other. */
function liveRangeOf(piece: Piece, clashing: readonly Piece[], { base, pieces }: Typing): Range {
  const [first, last] = [clashing[0], clashing.at(-1)];
  const { start: wordsStart } = withoutMargins(base, piece);
  const isAfter = (typed: Piece): boolean => {
    if (typed.end < wordsStart) return false;
    const { start, end } = withoutMargins(base, typed);
    // Where both add text at one place the user's goes first, unless the proposal's would then run on from it.
    const isTie = start === wordsStart && piece.start === piece.end;
    return end > wordsStart || (isTie && !isBlank(typed.text.slice(-1)) && !isBlank(piece.text.charAt(0)));
  };
  const firstAfter = first ? pieces.indexOf(first) : pieces.findIndex(isAfter);
  const from = firstAfter < 0 ? pieces.length : firstAfter;
  const to = last ? pieces.indexOf(last) + 1 : from;
  const inLive = (offset: number, index: number): number => {
    const [above, below] = [pieces[index - 1], pieces[index]];
    const shifted = above ? above.at + above.text.length + Math.max(0, offset - above.end) : offset;
    return Math.min(shifted, below?.at ?? Infinity);
  };
  return { start: inLive(piece.start, from), end: inLive(piece.end, to) };
}
