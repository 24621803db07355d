import type { Check } from "../../datasets/checkSchema";
import { numbersIn, resultIn, type WrittenNumber } from "../../text/numbers";
import { passIf, type Grader } from "./grade";

/** Decimals are stored inexactly, so 0.3 is not quite within 0.1 of 0.4. */
const ROUNDING = 1e-12;
const RATING_SCALES = [5, 10, 100];

export function number({ tolerance = 0, relative }: Check, expected: string): Grader {
  const [right, another] = numbersIn(expected);
  if (!right || !Number.isFinite(right.value) || another)
    throw new Error(`${JSON.stringify(expected.trim())} is not one number`);
  const wanted = right.isPercent ? right.figure : right.value;
  const allowed = relative ? tolerance * Math.abs(wanted) : tolerance;
  const claim = `give ${allowed > 0 ? `a number within ${rounded(allowed)} of ` : ""}${rounded(wanted)}`;
  return ({ text }) => {
    const result = resultIn(text);
    const readings = result ? readingsOf(result, right, /\b(?:score|rating|grade)\b/i.test(text)) : [];
    const [got] = readings;
    return passIf(
      readings.some((one) => Math.abs(one - wanted) <= allowed + ROUNDING * Math.abs(wanted)),
      claim,
      `Wrong: the output must ${claim}, and ${got === undefined ? "has no number" : `gives ${rounded(got)}`}.`,
    );
  };
}

/** "4/5" is a rating of 4 or a share of 0.8, and "80%" is 80 or 0.8. The right answer shows which was asked for. */
function readingsOf(got: WrittenNumber, right: WrittenNumber, speaksOfRating: boolean): number[] {
  const { figure, value, over, isOutOf, isPercent } = got;
  if (right.isPercent) return isPercent ? [figure] : over ? [100 * value] : [value, 100 * value];
  const isShare = Math.abs(right.value) < 1 && right.value !== 0;
  if (isPercent) return isShare || (right.value === 1 && value === 1) ? [value, figure] : [figure];
  // "1.5 million" answers a question in millions too.
  if (over === undefined) return [value, figure];
  const isRating = figure <= over && (speaksOfRating || isOutOf === true || RATING_SCALES.includes(over));
  return isRating && !isShare && right.over === undefined ? [figure] : [value];
}

function rounded(value: number): number {
  return Number(value.toPrecision(15));
}
