/** These put no spaces between words, so only a dictionary finds them. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** The segmenter's time grows with the square of a text's length, so it is given a clause at a time. */
const CLAUSE = /[^。，、！？]{1,1000}/gu;

let segmenter: Intl.Segmenter | undefined;

/** What stands between spaces, or in a script that has none, each word. */
export function wordsIn(text: string): string[] {
  return (text.match(/\S+/g) ?? []).flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    const words = (segmenter ??= new Intl.Segmenter("en", { granularity: "word" }));
    return (run.match(CLAUSE) ?? []).flatMap((clause) =>
      [...words.segment(clause)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : [])),
    );
  });
}

/** Whether `part` is in the text and splits no word there: "safe" is not in "unsafe", nor "5" in "15". */
export function holdsWords(text: string, part: string): boolean {
  const bounded = (some: string): string =>
    some.replace(/[\p{L}\p{M}\p{N}]+/gu, (run) =>
      wordsIn(run)
        .map((word) => `\0${word}\0`)
        .join(""),
    );
  return bounded(text).includes(bounded(part));
}

/** Lower case alone would keep "ß" from "SS", "ς" from "σ", and "İ" from "i". */
export function withoutCase(text: string): string {
  return text.toLowerCase().toUpperCase().replaceAll("I\u0307", "I").normalize();
}

/** With a typesetter's quotes, hyphens and spaces, and full-width letters, as they are typed. Models write both. */
export function asTyped(text: string): string {
  return text
    .replace(/[\uFF01-\uFF9F]+/g, (wide) => wide.normalize("NFKC"))
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[\u2010\u2011−]/g, "-")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[\u00AD\u200B\u200E\u200F\u2060\uFEFF]/g, "");
}
