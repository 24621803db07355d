const MOST_VALUES = 10_000_000;

/** Aliases and references can make a small file stand for more than any memory holds. */
export function standsForTooMuch(value: unknown): boolean {
  return sizeOf(value, new Map()) > MOST_VALUES;
}

function sizeOf(value: unknown, known: Map<object, number>): number {
  if (typeof value !== "object" || value === null) return 1;
  let size = known.get(value);
  if (size !== undefined) return size;
  known.set(value, Infinity);
  size = Object.values(value).reduce((sum: number, inner) => sum + sizeOf(inner, known), 1);
  known.set(value, size);
  return size;
}
