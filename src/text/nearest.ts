import leven from "leven";

/** The name that a mistyped one most likely means: one that differs in at most half its letters, case aside. */
export function nearestTo(typed: string, names: readonly string[]): string | undefined {
  const [nearest] = names
    .map((name) => ({ name, distance: leven(typed.toLowerCase(), name.toLowerCase()) }))
    .sort((one, other) => one.distance - other.distance);
  return nearest && nearest.distance <= Math.max(typed.length, nearest.name.length) / 2
    ? nearest.name
    : undefined;
}
