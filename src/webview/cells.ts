/**
 * How a packed score is drawn and spoken. It fills its cell from the bottom, so that it reads without colour.
 * @param estimate a relative's score, which shows faintly where there is none of its own
 */
export function cellLook(
  score: number,
  [lowest, highest]: readonly [number, number],
  estimate = NaN,
): { kind: "waiting" | "failed" | "scored"; level: number; text: string } {
  const levelOf = (value: number): number => (highest > lowest ? (value - lowest) / (highest - lowest) : 0);
  const textOf = (value: number): string => String(Number(value.toPrecision(4)));
  if (score === -Infinity) return { kind: "failed", level: 0, text: "failed" };
  if (!Number.isNaN(score)) return { kind: "scored", level: levelOf(score), text: textOf(score) };
  return Number.isFinite(estimate)
    ? { kind: "waiting", level: levelOf(estimate), text: `not scored, ${textOf(estimate)} for a relative` }
    : { kind: "waiting", level: 0, text: "not scored" };
}
