import type { Place } from "../targets/place";
import { withoutMargins, type Range } from "./pieces";

/** Finds a range of a target's decoded text in its file. Letters and digits come in the same order in any encoding. */
export function rangeFinder(source: string, { start, end, text, isEncoded }: Place): (range: Range) => Range {
  const words: { inText: number; inFile: number }[] = [];
  const literal = source.slice(start, end);
  let read = 0;
  for (const { 0: word, index } of isEncoded ? text.matchAll(/[A-Za-z0-9]+|[^\p{ASCII}\s]/gu) : []) {
    const found = literal.indexOf(word, read);
    if (found < 0) continue;
    words.push({ inText: index, inFile: start + found });
    read = found + word.length;
  }
  /** From a word towards an offset, for as long as the file spells the text as it is. */
  const walk = ({ inText, inFile }: (typeof words)[number], offset: number): number => {
    while (inText > offset && text[inText - 1] === source[inFile - 1])
      [inText, inFile] = [inText - 1, inFile - 1];
    while (inText < offset && text[inText] === source[inFile]) [inText, inFile] = [inText + 1, inFile + 1];
    return inFile;
  };
  return (range) => {
    const { start: from, end: to } = withoutMargins(text, range);
    if (!isEncoded) return { start: start + from, end: start + to };
    const first = words.find(({ inText }) => inText >= from) ?? words.at(-1);
    const last = words.findLast(({ inText }) => inText < to);
    const inFile = first ? walk(first, from) : start;
    return { start: inFile, end: Math.max(inFile, last ? walk(last, to) : start) };
  };
}
