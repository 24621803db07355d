import { sentenceTexts } from "../text/sentences";
import { rangesOf } from "./hunks";
import { wholeLines, withoutMargins, type Piece } from "./pieces";

/** The sentences that a hunk takes out of a component's text, and those that it puts in. */
export interface Change {
  component: string;
  removed: readonly string[];
  added: readonly string[];
  /** The lines of the new text that the added sentences are on. */
  lines: readonly string[];
}

export function changeOf(component: string, before: string, after: string, pieces: readonly Piece[]): Change {
  const added = pieces.flatMap(({ text }) => sentenceTexts(text));
  const { start, end } = wholeLines(after, withoutMargins(after, rangesOf(pieces)[1]));
  return {
    component,
    removed: pieces.flatMap((piece) => sentenceTexts(before.slice(piece.start, piece.end))),
    added,
    lines: added.length > 0 ? after.slice(start, end).split("\n") : [],
  };
}
