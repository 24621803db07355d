/** How a packed score is drawn and spoken. It fills its cell from the bottom, so that it reads without colour. */
export function cellLook(
  score: number,
  [lowest, highest]: readonly [number, number],
): { kind: "waiting" | "failed" | "scored"; level: number; text: string } {
  if (score === -Infinity) return { kind: "failed", level: 0, text: "failed" };
  if (!Number.isFinite(score)) return { kind: "waiting", level: 0, text: "not scored" };
  const level = highest > lowest ? (score - lowest) / (highest - lowest) : 0;
  // Scores that lie close together, far from zero, need all the digits that packing keeps.
  const text = String(Number(score.toPrecision(Math.abs(score) > 10 * (highest - lowest) ? 7 : 4)));
  return { kind: "scored", level, text };
}
