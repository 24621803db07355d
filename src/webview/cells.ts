export const CELL_MEANINGS = {
  right: "right",
  wrong: "wrong",
  scored: "a graded score: the fuller, the higher",
  failed: "error",
  waiting: "not run",
};

/** How a packed score is drawn and spoken. Each kind has a shape of its own, so that it reads without colour. */
export function cellLook(
  score: number,
  [lowest, highest]: readonly [number, number],
): { kind: keyof typeof CELL_MEANINGS; level: number; text: string } {
  const level = highest > lowest && Number.isFinite(score) ? (score - lowest) / (highest - lowest) : 0;
  const named = (kind: keyof typeof CELL_MEANINGS): ReturnType<typeof cellLook> => ({
    kind,
    level,
    text: CELL_MEANINGS[kind],
  });
  if (score === -Infinity) return named("failed");
  if (!Number.isFinite(score)) return named("waiting");
  if (lowest === 0 && highest === 1 && (score === 0 || score === 1)) return named(score ? "right" : "wrong");
  // Scores that lie close together, far from zero, need all the digits that packing keeps.
  const text = String(Number(score.toPrecision(Math.abs(score) > 10 * (highest - lowest) ? 7 : 4)));
  return { kind: "scored", level, text };
}
