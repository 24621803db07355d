import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import type { Outcome } from "../record/events";
import { withLineFeeds } from "../text/decode";
import { digest } from "../text/digest";
import { shareOfTestsPassed } from "./testSummary";

/** The most that a run keeps of one output or diagnostic. */
export const KEPT_CHARACTERS = 20_000;

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
/** A result is looked for in this many places from the end, which bounds the work on a long log. */
const MOST_STARTS = 200;
const LONG_LIST = 2000;

const resultSchema = z.object({
  score: z.number(),
  scores: z.record(z.string(), z.number()).nullish(),
  diagnostics: z.unknown().optional(),
  cost: z.number().nonnegative().nullish(),
});

/** Reads what an evaluator command printed. The result is the whole output or else its last lines. */
export function readCommandOutput(
  stdout: string,
  stderr: string,
  who = "The command",
): { outcome: Outcome; cost: number | null } {
  const lines = plain(stdout).split("\n");
  const found = lastResult(lines);
  const parsed = resultSchema.safeParse(found?.value);
  if (!found || !parsed.success) {
    const [issue] = found ? (parsed.error?.issues ?? []) : [];
    const cause = issue
      ? `${who}'s result has no usable "${issue.path.join(".")}".`
      : `${who} printed neither a number nor {"score": …}.`;
    const cost = resultSchema.pick({ cost: true }).safeParse(found?.value).data?.cost ?? null;
    return { outcome: failedCommand(cause, stdout, stderr), cost };
  }
  const { score, scores, diagnostics, cost } = parsed.data;
  const printed = { stdout: lines.slice(0, found.line).join("\n").trim(), stderr: plain(stderr) };
  return {
    outcome: {
      status: "scored",
      score,
      objectives: scores ?? undefined,
      diagnostics: asTexts({ ...printed, ...named(diagnostics) }),
    },
    cost: cost ?? null,
  };
}

/** The JSON with which an output ends, if it does. */
export function resultIn(stdout: string): unknown {
  return lastResult(plain(stdout).split("\n"))?.value;
}

/** Undefined unless a test runner printed its tally. */
export function readTestOutput(stdout: string, stderr: string, exitCode: number): Outcome | undefined {
  const tests = [plain(stdout), plain(stderr)].filter(Boolean).join("\n");
  const score = shareOfTestsPassed(tests, exitCode);
  return score === undefined ? undefined : { status: "scored", score, diagnostics: asTexts({ tests }) };
}

export function failedCommand(cause: string, stdout: string, stderr: string): Outcome & { status: "failed" } {
  const printed = [plain(stdout), plain(stderr)].filter(Boolean).join("\n");
  return {
    status: "failed",
    error: printed ? `${cause} It printed: ${digest(printed, KEPT_CHARACTERS)}` : cause,
    diagnostics: {},
  };
}

export function withinRange(outcome: Outcome, range: [number, number] | undefined): Outcome {
  if (outcome.status === "failed" || !range) return outcome;
  const [lowest, highest] = range;
  if (outcome.score >= lowest && outcome.score <= highest) return outcome;
  const error = `The score ${outcome.score} is outside the evaluator's range, ${lowest} to ${highest}.`;
  return { status: "failed", error, diagnostics: outcome.diagnostics };
}

function lastResult(lines: readonly string[]): { line: number; value: unknown } | undefined {
  const last = lines.at(-1)?.trim() ?? "";
  if (NUMBER.test(last)) return { line: lines.length - 1, value: { score: Number(last) } };
  if (!last.endsWith("}")) return undefined;
  const starts = lines.flatMap((line, index) => (line.trimStart().startsWith("{") ? index : []));
  const lastUnindented = starts.filter((index) => lines[index]?.startsWith("{")).slice(-1);
  const likely = [...lastUnindented, ...starts.slice(-MOST_STARTS).reverse(), ...starts.slice(0, 1)];
  for (const line of new Set(likely)) {
    try {
      return { line, value: JSON.parse(lines.slice(line).join("\n")) };
    } catch {
      // This line opens an inner object, or is part of the log.
    }
  }
  return undefined;
}

function named(diagnostics: unknown): object {
  return typeof diagnostics === "object" && !Array.isArray(diagnostics)
    ? (diagnostics ?? {})
    : { diagnostics };
}

function asTexts(values: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([name, value]) => [name, digest(textOf(value), KEPT_CHARACTERS)]),
  );
}

/** A long list, such as a transcript, gets a line for each item, so that it can be reduced by its items. */
function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  const json = JSON.stringify(value);
  return Array.isArray(value) && json.length > LONG_LIST ? value.map(textOf).join("\n") : json;
}

export function plain(printed: string): string {
  return withLineFeeds(stripVTControlCharacters(printed)).trim();
}
