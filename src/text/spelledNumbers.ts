const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

/** English words, and the numerals of Chinese and Japanese. */
const VALUES = new Map<string, number>([
  ...ONES.split(" ").map((word, at) => [word, at] as const),
  ...TENS.split(" ").map((word, at) => [word, 20 + 10 * at] as const),
  ...Array.from("零一二三四五六七八九十", (numeral, at) => [numeral, at] as const),
  ...Object.entries({ hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }),
  ...Object.entries({ 〇: 0, 两: 2, 兩: 2, 百: 100, 千: 1e3, 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 }),
]);
const WORD = `(?:${[...VALUES.keys()].map((word) => (/[a-z]/.test(word) ? `\\b${word}\\b` : word)).join("|")})`;
const RUN = new RegExp(
  `(minus |negative |负)?(${WORD}(?:(?:[ -]|(?<=hundred|thousand) and )?${WORD}){0,30})`,
  "g",
);

/** The whole numbers that a text spells out, as in "forty-two" and "四十二". */
export function spelledNumbersIn(text: string): number[] {
  const lower = text.toLowerCase();
  return [...lower.matchAll(RUN)].flatMap(([, minus, run = ""]) => {
    // "One" is also an ordinary word, as in "no one knows" and "不一定".
    if (/^(?:one|一)$/.test(run) && !/(?:^|\bis |[:：是为])\P{L}*(?:one|一)\P{L}*$/u.test(lower)) return [];
    return (minus ? -1 : 1) * valueOf(run.match(new RegExp(WORD, "g")) ?? []);
  });
}

/** The greatest multiplier splits it: so many of these, and then the rest. */
function valueOf(words: readonly string[]): number {
  const values = words.map((word) => VALUES.get(word) ?? 0);
  const multipliers = values.map((value, at) => (value >= 100 || words[at] === "十" ? value : 0));
  const greatest = multipliers.reduce((most, value) => Math.max(most, value), 0);
  // With none, "twenty five" adds up, and "二〇二五" is digit by digit.
  const shift = /[a-z]/.test(words[0] ?? "") ? 1 : 10;
  if (greatest === 0) return values.reduce((total, value) => total * shift + value, 0);
  const at = multipliers.indexOf(greatest);
  return (valueOf(words.slice(0, at)) || 1) * greatest + valueOf(words.slice(at + 1));
}
