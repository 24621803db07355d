import { readableFieldsOf } from "../datasets/columns";
import { mean, sum } from "../record/arithmetic";
import type { RowResult, Evaluation } from "../record/evaluation";
import type { Outcome } from "../record/events";
import { scoreBy, type Result } from "../record/metrics";
import type { Row } from "../record/row";
import { scoreIn, scoreOfCrash } from "../record/scores";
import { reducedSteps, stepsText } from "../record/steps";
import { counted } from "../text/figures";
import { resultFields } from "./details";
import { spendText } from "./figures";
import { metricName } from "./goalText";
import { scaleOf, scoreText } from "./scores";

const MOST_ROWS_SHOWN = 20;
const STEPS_LENGTH = 2000;

export function evaluationSentence(evaluation: Evaluation): string {
  const { rows, noise, cutShort, error, sealedRows, metric } = evaluation;
  const scale = scaleOf(evaluation);
  const scored = rows.filter((result) => result.score !== undefined || hasCrashed(result));
  const crashed = rows.filter(hasCrashed).length;
  const runs = sum(scored.map(({ outcomes }) => outcomes.length));
  const spread = (noise ?? 0) / Math.sqrt(runs || 1);
  const margin = metric
    ? ` in ${metricName(metric)}`
    : !noise
      ? ""
      : ` ±${Number((scale === "percent" ? 100 * spread : spread).toPrecision(2))}`;
  const hasRows = rows.some(({ row }) => row.value !== null);
  const flaky = rows.filter(isFlaky).length;
  const sentences = [
    `It scores ${scoreText(overallScoreOf(evaluation), scale)}${margin}${hasRows ? ` on ${counted(scored.length, "row")}` : ""}.`,
    crashed > 0 && `The program crashed or timed out on ${crashed} of them, and each counts as zero.`,
    rows.length > scored.length && `${rows.length - scored.length} more could not be scored.`,
    noise !== undefined && hasRows && `${counted(flaky, "row")} changed between repeats.`,
    sealedRows > 0 && `${counted(sealedRows, "sealed row")} did not run.`,
    error && `It ended early. ${error.message}`,
    cutShort &&
      !error &&
      `It ended early: ${cutShort === "budget" ? "the budget ran out" : "you stopped it"}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** The rows that need a look, the worst first, and then the sentence. */
export function evaluationText(evaluation: Evaluation): string {
  const { rows, range, state } = evaluation;
  const top = range?.[1] ?? Infinity;
  const wanting = rows
    .filter((result) => (result.score ?? -Infinity) < top)
    .sort((one, other) => (one.score ?? -Number.MAX_VALUE) - (other.score ?? -Number.MAX_VALUE));
  const objectives = Object.entries(objectivesOf(rows)).map(([name, score]) => `${name} ${scoreText(score)}`);
  const parts = [
    ...wanting
      .slice(0, MOST_ROWS_SHOWN)
      .map((result) => `${placeOf(result.row)}\n${indented(rowText(result))}`),
    wanting.length > MOST_ROWS_SHOWN &&
      `${counted(wanting.length - MOST_ROWS_SHOWN, "more row")} fell short.`,
    objectives.length > 0 && `Objectives: ${objectives.join(", ")}.`,
    `Used ${counted(state.usage.evaluatorCalls, "evaluator call")}, ${spendText(state)}.\n${evaluationSentence(evaluation)}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** A row with its worst run. */
export function rowText(result: RowResult): string {
  const { row, outcomes } = result;
  const worst = worstOf(outcomes);
  const scores = outcomes.map((outcome) =>
    outcome.status === "failed" ? "failed" : scoreText(outcome.score),
  );
  const fields = [
    ...readableFieldsOf(row),
    ...(worst ? [...resultFields(worst), ...Object.entries(worst.diagnostics)] : []),
    ...(worst?.steps ? [["steps", `\n${indented(stepsText(reducedSteps(worst.steps, STEPS_LENGTH)))}`]] : []),
    ...(isFlaky(result) ? [["flaky", scores.join(", ")]] : []),
  ];
  return fields.map(([name = "", text = ""]) => `${name}: ${text}`).join("\n");
}

export function worstOf(outcomes: readonly Outcome[]): Outcome | undefined {
  const rank = (outcome: Outcome): number => scoreIn(outcome) ?? -Number.MAX_VALUE;
  return outcomes.toSorted((one, other) => rank(one) - rank(other))[0];
}

export function placeOf({ file, line }: Pick<Row, "file" | "line">): string {
  return file === undefined ? "The text" : `${file}, line ${line ?? "?"}`;
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** By the task's metric. Rows that failed are no part of it, but a crash of the user's program counts as zero. */
export function overallScoreOf({ rows, metric }: Pick<Evaluation, "rows" | "metric">): number | undefined {
  const scores = rows.flatMap(({ score }) => score ?? []);
  if (scores.length === 0) return undefined;
  const zero = scoreOfCrash(scores.reduce((one, other) => Math.min(one, other)));
  if (!metric) return mean(rows.flatMap((result) => result.score ?? (hasCrashed(result) ? zero : [])));
  const runsOf = (result: RowResult): Partial<Result>[] =>
    result.outcomes.map((outcome) => ({
      ...outcome.tally,
      score: hasCrashed(result) ? zero : scoreIn(outcome),
    }));
  return scoreBy(metric, rows.map(runsOf));
}

function hasCrashed({ outcomes }: RowResult): boolean {
  return outcomes.length > 0 && outcomes.every(({ crashed }) => crashed);
}

export function isFlaky({ outcomes }: RowResult): boolean {
  return new Set(outcomes.map(scoreIn)).size > 1;
}

export function objectivesOf(rows: readonly RowResult[]): Record<string, number> {
  const all = rows
    .flatMap(({ outcomes }) => outcomes)
    .flatMap((outcome) => (outcome.status === "scored" ? Object.entries(outcome.objectives ?? {}) : []));
  const meanOf = (wanted: string): number =>
    mean(all.flatMap(([name, score]) => (name === wanted ? score : [])));
  return Object.fromEntries([...new Set(all.map(([name]) => name))].map((name) => [name, meanOf(name)]));
}
