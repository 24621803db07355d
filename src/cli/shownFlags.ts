import type { OptimizeFlags } from "./flags";

/** These say what one call prints or asks, or are recorded by themselves. */
const LEFT_OUT = new Set([
  ...["runDir", "output", "report", "withRows", "stage", "json", "format", "verbose", "requireConfirmed"],
  ...["failIfWorse", "against", "againstModel", "confirm", "randomSeed"],
]);
/** A command, an address or a constant may hold a secret, and any setting may be one of those. */
const UNSHOWN = new Set([
  ...["evaluator", "speed", "worker", "http", "evaluatorJson", "outputCommand", "validator", "baseUrl"],
  ...["set", "variable"],
]);

/** The flags that give a task, for a report that anyone may read. What might be secret is left for its reader to fill in. */
export function shownFlags(flags: OptimizeFlags): string[] {
  return Object.entries(flags).flatMap(([name, given]: [string, unknown]) => {
    if (LEFT_OUT.has(name) || given === undefined || given === false) return [];
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (given === true) return [flag];
    const shown = (value: unknown): string => (UNSHOWN.has(name) ? "..." : String(value));
    const values =
      Array.isArray(given) || typeof given !== "object"
        ? [given].flat().map(shown)
        : Object.entries(given ?? {}).map(([key, value]) => `${key}=${shown(value)}`);
    return values.flatMap((value) => [flag, value]);
  });
}
