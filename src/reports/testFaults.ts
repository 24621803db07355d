import { scoreOf } from "../record/scores";
import type { RunState } from "../record/state";
import { counted } from "../text/figures";
import { scaleOf, scoreText } from "./scores";

/** With fewer tries than these, a row that never passed may only be hard. */
const LEAST_CANDIDATES = 4;
const LEAST_CALLS = 8;
const MOST_NAMED = 8;

/** Signs that the test itself is at fault, and not the prompt. */
export function testFaults(state: RunState): string[] {
  const doubted = listed(state.doubts);
  return [
    ...faultsInScores(state),
    ...(doubted ? [`The reflection model doubted the expected answer of ${doubted}.`] : []),
  ];
}

function faultsInScores(state: RunState): string[] {
  const { candidates, rows, lowestScore, highestScore, usage, setup } = state;
  const tried = candidates.filter(({ cells }) => cells.size > 0);
  if (lowestScore === undefined) return [];
  if (
    lowestScore === highestScore &&
    usage.evaluatorCalls >= LEAST_CALLS &&
    (tried.length > 1 || rows.length > 1)
  )
    return [
      `The evaluator gave every call the same score, ${scoreText(lowestScore, scaleOf(state.setup))}. Check that it reads the candidate, and that it can tell a good result from a bad one.`,
    ];

  const bottom = setup?.range?.[0] ?? lowestScore;
  const cellsOn = new Map(rows.map(({ id }) => [id, [] as (number | undefined)[]]));
  for (const { cells } of tried) for (const [rowId, cell] of cells) cellsOn.get(rowId)?.push(scoreOf(cell));
  const named = (holds: (score: number | undefined) => boolean): string | undefined =>
    listed(
      rows.filter(
        ({ id }) => (cellsOn.get(id)?.length ?? 0) >= LEAST_CANDIDATES && cellsOn.get(id)?.every(holds),
      ),
    );
  const [unpassed, failing] = [named((score) => score === bottom), named((score) => score === undefined)];
  return [
    unpassed && `No candidate ever passed ${unpassed}. Check the expected answers there.`,
    failing && `The evaluation failed for every candidate on ${failing}.`,
  ].filter((fault) => fault !== undefined);
}

function listed(rows: readonly { file?: string; line?: number }[]): string | undefined {
  const found = rows
    .filter(({ line }) => line !== undefined)
    .sort((one, other) => (one.line ?? 0) - (other.line ?? 0));
  const places = found.slice(0, MOST_NAMED).map(({ file = "", line = 0 }) => `${file}:${line}`);
  return found.length > 0
    ? `${counted(found.length, "row")} (${places.join(", ")}${found.length > MOST_NAMED ? ", …" : ""})`
    : undefined;
}
