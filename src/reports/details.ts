import type { Outcome, RunEvent } from "../engine/events";
import { scoreOf } from "../engine/ranking";
import { fieldsOf } from "../engine/row";
import type { RunState } from "../engine/state";
import { scoreText } from "./figures";

export interface Details {
  title: string;
  fields: Fields;
}

type Fields = [name: string, text: string][];

export type ReadEvent = (position: number) => Promise<RunEvent>;

/** A candidate on a row: the row, then the latest output with its score and diagnostics. */
export async function cellDetails(
  state: RunState,
  { candidateId, rowId }: { candidateId: string; rowId: string },
  read: ReadEvent,
): Promise<Details> {
  const cell = state.candidates.find(({ id }) => id === candidateId)?.cells.get(rowId);
  const summary = state.rows.find(({ id }) => id === rowId);
  const used = summary && (await read(summary.position));
  const evaluated = cell && (await read(cell.position));
  const row = used?.type === "rowUsed" ? used.row : undefined;
  const title =
    row?.file === undefined ? candidateId : `${candidateId} on ${row.file}, line ${row.line ?? "?"}`;

  const fields = row ? fieldsOf(row) : [];
  if (!cell || evaluated?.type !== "evaluated")
    return { title, fields: [...fields, ["score", "Not scored."]] };
  const { outcome } = evaluated;
  const repeats: Fields =
    cell.scored > 1 ? [[`mean of ${cell.scored} runs`, scoreText(scoreOf(cell), false)]] : [];
  return {
    title,
    fields: [...fields, ...resultFields(outcome), ...repeats, ...Object.entries(outcome.diagnostics)],
  };
}

export function resultFields(outcome: Outcome): Fields {
  const output: Fields = outcome.output === undefined ? [] : [["output", outcome.output]];
  if (outcome.status === "failed") return [...output, ["failed", outcome.error]];
  const scores = Object.entries({ score: outcome.score, ...outcome.objectives });
  return [...output, ...scores.map(([name, score]): Fields[number] => [name, scoreText(score, false)])];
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
