/**
 * A hash or a version of each thing that a score depends on. Scores are compared only where all are equal.
 * The keys are stored: those of `NAMES`, and `rows:FILE`, `file:FILE` and `setting:NAME`.
 */
export type Conditions = Record<string, string>;

const NAMES = {
  evaluator: "the evaluator",
  request: "the task's columns, variables or messages",
  promptFile: "what the prompt's file adds to the request",
  taskModel: "the task model",
  programModel: "the task model",
  critic: "the critic",
  endpoint: "the address of the task model or the critic",
  otherEndpoints: "the address of the new model or the search model",
  scorers: "how GEPA scores an output",
  requestBuilder: "how GEPA builds a request",
  seed: "the seed",
  sealedRows: "which rows are sealed",
};
const PREFIXES: Record<string, string> = { rows: "the rows of ", file: "", setting: "the setting " };

export type ConditionKey = keyof typeof NAMES | `${"rows" | "file" | "setting"}:${string}`;

/** The keys of those that differ. */
export function changesBetween(earlier: Conditions, now: Conditions): string[] {
  const changed = Object.keys({ ...earlier, ...now }).filter((key) => earlier[key] !== now[key]);
  // Changed rows also change which are sealed.
  return changed.some((key) => key.startsWith("rows:"))
    ? changed.filter((key) => key !== "sealedRows")
    : changed;
}

/** What to call a condition in a message. */
export function nameOfCondition(key: string): string {
  return key in NAMES
    ? NAMES[key as keyof typeof NAMES]
    : key.replace(/^(\w+):/, (whole, kind: string) => PREFIXES[kind] ?? whole);
}

/** Whether an update changed it, so that the user can't change it back. */
export function isOwnRule(key: string): boolean {
  return key === "scorers" || key === "requestBuilder";
}
