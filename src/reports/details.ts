import type { RunEvent } from "../engine/events";
import { scoreOf } from "../engine/ranking";
import { fieldsOf } from "../engine/row";
import type { RunState } from "../engine/state";
import { scoreText } from "./figures";

export interface Details {
  title: string;
  fields: [name: string, text: string][];
}

type ReadEvent = (position: number) => Promise<RunEvent>;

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
  if (outcome.output !== undefined) fields.push(["output", outcome.output]);
  if (outcome.status === "failed") fields.push(["failed", outcome.error]);
  else
    for (const [name, score] of Object.entries({ score: outcome.score, ...outcome.objectives }))
      fields.push([name, scoreText(score, false)]);
  if (cell.scored > 1) fields.push([`mean of ${cell.scored} runs`, scoreText(scoreOf(cell), false)]);
  return { title, fields: [...fields, ...Object.entries(outcome.diagnostics)] };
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
