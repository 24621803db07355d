import type { Components } from "./events";

export function sameText(one: Components, other: Components): boolean {
  return Object.entries(one).every(([name, text]) => other[name] === text);
}

export function lengthOf(components: Components): number {
  return Object.values(components).join("").length;
}

/** The names of those that have no text. */
export function emptyIn(seed: Components): string[] {
  return Object.keys(seed).filter((name) => seed[name]?.trim() === "");
}
