import { readableFieldsOf } from "../datasets/columns";
import type { Outcome, RunEvent } from "../record/events";
import { candidateIn } from "../record/lookup";
import { scoreOf } from "../record/scores";
import type { Cell, RowSummary, RunState } from "../record/state";
import { partsOf, titleOf } from "../record/steps";
import { counted } from "../text/figures";
import { rulingText, versionName } from "./names";
import { scoreText } from "./scores";

export interface Details {
  title: string;
  fields: Fields;
  /** The row that it is about, if that stands in a file. */
  rowId?: string;
}

export type Fields = [name: string, text: string][];

export type ReadEvent = (position: number) => Promise<RunEvent>;

/** A candidate on a row: the row, then the latest output with its score and diagnostics. */
export async function cellDetails(
  state: RunState,
  { candidateId, rowId }: { candidateId: string; rowId: string },
  read: ReadEvent,
): Promise<Details> {
  const row = state.rows.find(({ id }) => id === rowId);
  const cell = candidateIn(state, candidateId)?.cells.get(rowId);
  const fields = (await Promise.all([rowFields(row, read), cellFields(cell, read)])).flat();
  const name = versionName(state, candidateId);
  return row?.file === undefined
    ? { title: name, fields }
    : { title: `${name} on ${row.file}, line ${row.line ?? "?"}`, fields, rowId };
}

export function candidateDetails(state: RunState, candidateId: string): Details {
  const { reason, iteration = 0, components = {} } = candidateIn(state, candidateId) ?? {};
  const texts = Object.entries(components);
  const fields: Fields = [
    ["reason", reason ?? ""],
    [`iteration ${iteration}`, rulingText(state, state.iterations[iteration - 1]) ?? ""],
    ...texts.map(([name, text]): Fields[number] => [texts.length > 1 ? name : "text", text]),
  ];
  return { title: versionName(state, candidateId), fields: fields.filter(([, text]) => text) };
}

export async function rowFields(row: RowSummary | undefined, read: ReadEvent): Promise<Fields> {
  const used = row && (await read(row.position));
  return used?.type === "rowUsed" ? readableFieldsOf(used.row) : [];
}

/** @param position of one of the cell's runs, by default the latest */
export async function cellFields(
  cell: Cell | undefined,
  read: ReadEvent,
  position?: number,
): Promise<Fields> {
  const evaluated = cell && (await read(position ?? cell.position));
  if (!cell || evaluated?.type !== "evaluated") return [["score", "Not run."]];
  const { outcome } = evaluated;
  const repeats: Fields = cell.scored > 1 ? [[`mean of ${cell.scored} runs`, scoreText(scoreOf(cell))]] : [];
  return [
    ...resultFields(outcome),
    ...repeats,
    ...Object.entries(outcome.diagnostics),
    ...stepFields(outcome),
  ];
}

/** What a program did, in order. */
function stepFields({ steps = [] }: Outcome): Fields {
  return steps.flatMap((step, at): Fields => {
    const gap = step.number - (steps[at - 1]?.number ?? 0) - 1;
    const parts = partsOf(step).map(([name, text], place): Fields[number] => [
      place === 0 ? `${titleOf(step)}: ${name}` : `step ${step.number}: ${name}`,
      text,
    ]);
    const own: Fields = parts.length > 0 ? parts : [[titleOf(step), ""]];
    return gap > 0 ? [["…", `${counted(gap, "step")} of this long trace not kept`], ...own] : own;
  });
}

export function resultFields(outcome: Outcome): Fields {
  const output: Fields = outcome.output === undefined ? [] : [["output", outcome.output]];
  if (outcome.status === "failed") return [...output, ["failed", outcome.error]];
  const scores = Object.entries({ score: outcome.score, ...outcome.objectives });
  return [...output, ...scores.map(([name, score]): Fields[number] => [name, scoreText(score)])];
}

export async function reflectionDetails(
  state: RunState,
  iteration: number,
  read: ReadEvent,
): Promise<Details> {
  const position = state.iterations.find(({ number }) => number === iteration)?.reflectionPosition;
  const event = position === undefined ? undefined : await read(position);
  const fields =
    event?.type === "reflected" ? Object.entries({ reply: event.reply, request: event.request }) : [];
  return { title: `Reflection in iteration ${iteration}`, fields };
}
