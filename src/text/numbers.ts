import { spelledNumbersIn } from "./spelledNumbers";

export interface WrittenNumber {
  /** Its digits alone: 4 for `4/5`, `4%` and `4 million`. */
  figure: number;
  /** 0.8 for `4/5`, 0.04 for `4%`, and 4000000 for `4 million`. */
  value: number;
  /** What stands under the line of a fraction, or after "out of". */
  over?: number;
  isOutOf?: boolean;
  isPercent?: boolean;
}

const SCALES: Record<string, number> = {
  ...{ k: 1e3, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12, lakh: 1e5, crore: 1e7 },
  ...{ 千: 1e3, 천: 1e3, 万: 1e4, 萬: 1e4, 만: 1e4, 亿: 1e8, 億: 1e8, 억: 1e8 },
};

/** The ways to write a number's digits, and which mark then starts its decimals. The first that fits is taken. */
const FIGURES: [pattern: string, point: string][] = [
  [String.raw`(?<!\d,)[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?(?!,?\d)`, "."],
  [String.raw`[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})(?!\d)`, ","],
  [String.raw`[1-9]\d{0,2}(?:[ '’_]\d{3})+(?:[.,]\d+)?(?![\d/])`, ".,"],
  [String.raw`(?<!\d,)\d+,\d+(?![.,]?\d)`, ","],
  [String.raw`\d*\.\d+|\d+`, "."],
];
const FIGURE = `(?:${FIGURES.map(([pattern]) => pattern).join("|")})`;
const WHOLE_FIGURES = FIGURES.map(([pattern, point]) => [new RegExp(`^(?:${pattern})$`), point] as const);
const NUMBER = new RegExp(
  [
    // A digit in a name, an index or a unit's power is no number: CO2, x_1, m^2.
    String.raw`(?<![a-z\d^]|[a-z\d]_|\d\.|\^-)(?<sign>[-+]\p{Sc}?)?`,
    String.raw`(?:(?<whole>\d+) (?=\d+/\d))?(?!(?<=[\p{L}.])\.)(?<figure>${FIGURE})`,
    String.raw`(?:(?:e| ?[x×*·] ?10\^)(?<tens>[-+]?\d+)|\^(?<power>-?\d+))?`,
    String.raw`(?:(?: ?/ ?|(?<outOf>\**(?: stars?| points?)? \(?(?:out of|sur|von|из) ))(?<over>${FIGURE}))?`,
    String.raw`(?: ?(?<percent>%|per ?cent\b)|(?! k) ?(?<scale>${Object.keys(SCALES).join("|")})(?![a-z]))?`,
  ].join(""),
  "giu",
);

/** What a model puts before its result. It must start a clause, which "if the answer is" doesn't. */
const RESULT_LABEL =
  /(?:(?:^|[.,!?:。，])[*# ]*(?:(?:so|thus|the|my|final|correct) )*(?:answer|respuesta|resposta|réponse|antwort|ответ|答案|答え|정답)[* ]*(?:is:?|[:=是为は])|^[*# ]*(?:final |overall )?(?:score|rating)[* ]*:|<answer>)(?=[\s*$`"([]*[-+]?\p{Sc}?\.?\d)/gimu;

/** The number that a text gives as its result: the one that it boxes or labels so, and else its last. */
export function resultIn(text: string): WrittenNumber | undefined {
  const boxed = numbersIn(lastBoxIn(text)).at(-1);
  if (boxed) return boxed;
  const plain = inPlainDigits(text);
  const label = [...plain.matchAll(RESULT_LABEL)].at(-1);
  const labelled = label ? plain.slice(label.index + label[0].length).trimStart() : "";
  const [sentence = ""] = labelled.split(/\n|[.,;] |[。<]|(?<=[\p{L}\d*]) \(/u);
  // A footnote's mark follows the result.
  const unmarked = plain.replace(/(?<=[\p{L}\d.%] ?)(?:\[\d+\])+/gu, "");
  return numbersIn(sentence.split("=").at(-1) ?? "")[0] ?? numbersIn(unmarked).at(-1);
}

/** Numbers in words count only in a text that has none in digits. */
export function numbersIn(text: string): WrittenNumber[] {
  const found = Array.from(inPlainDigits(text).matchAll(NUMBER), ({ groups = {} }): WrittenNumber => {
    const { sign, whole, tens = "0", power = "1", percent, scale = "" } = groups;
    const signed = (size: number): number => (sign?.startsWith("-") ? -size : size);
    const size = valueOfFigure(groups.figure ?? "") ** Number(power) * Number(`1e${tens}`);
    const over = groups.over === undefined ? undefined : valueOfFigure(groups.over);
    const plain = Number(whole ?? 0) + size / (over ?? 1);
    const value = signed(percent ? plain / 100 : plain * (SCALES[scale.toLowerCase()] ?? 1));
    return whole === undefined && !percent
      ? { figure: signed(size), value, over, isOutOf: groups.outOf !== undefined }
      : { figure: signed(plain), value, isPercent: Boolean(percent) };
  });
  return found.length > 0 ? found : spelledNumbersIn(text).map((value) => ({ figure: value, value }));
}

function valueOfFigure(written: string): number {
  const [, point = "."] = WHOLE_FIGURES.find(([pattern]) => pattern.test(written)) ?? [];
  return Number(written.replace(/\D/g, (mark) => (point.includes(mark) ? "." : "")));
}

/** With the digits and signs of every script, and LaTeX's, as they are typed on an English keyboard. */
function inPlainDigits(text: string): string {
  return text
    .replace(/⁻?[⁰¹²³⁴-⁹]+/g, "^$&")
    .replace(/[₀-₉①-⑳]/g, "")
    .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, " ")
    .normalize("NFKC")
    .replace(/(?![0-9])\p{Nd}/gu, digitOf)
    .replace(/(?<![\d.])(?:\d+[千천万萬만亿億억]+)+\d+[千천万萬만]*/g, sumOfParts)
    .replace(/[−–‐]/g, "-")
    .replace(/[٫٬٪⁄]/g, (mark) => ".,%/".charAt("٫٬٪⁄".indexOf(mark)))
    .replace(/[\u200E\u200F\u061C]|\\!|\\(?=[%$])/g, "")
    .replace(/\{([,.])\}/g, "$1")
    .replace(/\\[,;: ]/g, " ")
    .replace(/\\times|\\cdot/g, "×")
    .replace(/([_^])\{(-?\d+)\}/g, "$1$2")
    .replace(/(?<=\d)(?=\\[dt]?frac)/g, " ")
    .replace(/\\[dt]?frac(?:\{([^{}]*)\}|(\d))(?:\{([^{}]*)\}|(\d))/g, "$1$2/$3$4");
}

/** Unicode has each script's digits in a run from 0 to 9, and some runs adjoin. */
function digitOf(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

/** As in 3万5千, which is 35000. */
function sumOfParts(written: string): string {
  const parts = Array.from(written.matchAll(/(\d+)(\D*)/g), ([, digits, scales = ""]) =>
    Array.from(scales).reduce((part, scale) => part * (SCALES[scale] ?? 1), Number(digits)),
  );
  return String(parts.reduce((total, part) => total + part));
}

function lastBoxIn(text: string): string {
  const start = text.lastIndexOf("\\boxed{");
  if (start < 0) return "";
  let depth = 0;
  for (const { 0: brace, index } of text.slice(start).matchAll(/[{}]/g))
    if ((depth += brace === "{" ? 1 : -1) === 0) return text.slice(start, start + index);
  return "";
}
