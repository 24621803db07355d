/** A sentence, or a line that has no more than one. The white space around it is no part of it. */
export interface Sentence {
  start: number;
  end: number;
  text: string;
}

/** A list's number ends no sentence, and neither does a full stop that a small letter follows. */
const SENTENCE_END = /\n|(?<=[^\d\s][.!?]["'”’)*]{0,3})[ \t]+(?=[^\p{Ll}\s])|(?<=[。！？])(?![」』）])/gu;
/** In a script that has no spaces, each character stands for a word. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}_])+`, "gu");
const TOKEN = new RegExp(`${WORD.source}|[^]`, "gu");

export function sentencesIn(text: string): Sentence[] {
  let from = 0;
  return [...Array.from(text.matchAll(SENTENCE_END), ({ index }) => index), text.length].flatMap((to) => {
    const part = text.slice(from, to).trimStart();
    const [start, trimmed] = [to - part.length, part.trimEnd()];
    from = to;
    return trimmed ? { start, end: start + trimmed.length, text: trimmed } : [];
  });
}

export function sentenceTexts(text: string): string[] {
  return sentencesIn(text).map((sentence) => sentence.text);
}

/** Words, and each character between them. Joined, they are the text again. */
export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export function wordSetOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(WORD));
}

export function sharedWords(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared;
}

/** The share of their words that two texts have in common, from 0 to 1 (Dice's coefficient). */
export function likeness(one: string, other: string): number {
  const [ones, others] = [wordSetOf(one), wordSetOf(other)];
  return (2 * sharedWords(ones, others)) / (ones.size + others.size || 1);
}
