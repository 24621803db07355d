import { leaderOf, scoreOf } from "../record/scores";
import type { RowSummary, RunState } from "../record/state";
import { capitalized, counted } from "../text/figures";
import { versionName } from "./names";
import { scaleOf, scoreText } from "./scores";

/** With fewer tries than these, a row that never passed may only be hard. */
const LEAST_CANDIDATES = 4;
const LEAST_CALLS = 8;
const MOST_NAMED = 8;

/** Signs that the test itself is at fault, and rows on which the winner may be instead. */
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
  const always = (score: number | undefined): RowSummary[] =>
    rows.filter(({ id }) => {
      const scores = cellsOn.get(id) ?? [];
      return scores.length >= LEAST_CANDIDATES && scores.every((one) => one === score);
    });
  // The others all descend from the seed, so only its own failure puts a row in doubt.
  const [seed, leader] = [candidates[0], leaderOf(state)];
  const tested = (state.tests ?? []).filter(({ candidateId }) => candidateId === seed?.id);
  const passed = new Set(tested.flatMap(({ rowId, score = bottom }) => (score > bottom ? rowId : [])));
  const failsSeed = ({ id }: RowSummary): boolean =>
    !passed.has(id) && (Boolean(seed?.cells.has(id)) || tested.some(({ rowId }) => rowId === id));
  const lost = [...always(bottom), ...always(undefined)].filter(({ id }) => leader?.cells.has(id));
  const [unpassed, failing, broken, suspect] = [
    always(bottom).filter(failsSeed),
    always(undefined).filter(failsSeed),
    lost.filter(({ id }) => leader !== seed && passed.has(id)),
    lost.filter((row) => !passed.has(row.id) && !failsSeed(row)),
  ].map(listed);
  const [own, best] = [versionName(state, "c0"), capitalized(versionName(state, leader?.id ?? ""))];
  return [
    broken && `${best} breaks ${broken} that ${own} passes.`,
    suspect &&
      `${best} fails ${suspect} that ${own} was never run on, so it is not known which does better there.`,
    unpassed && `Every version that was tried fails the same ${unpassed}.`,
    failing && `Every version that was tried ended in an error on ${failing}.`,
  ].filter((fault) => fault !== undefined);
}

function listed(rows: readonly { file?: string; line?: number }[]): string | undefined {
  const found = rows
    .filter(({ line }) => line !== undefined)
    .sort((one, other) => (one.line ?? 0) - (other.line ?? 0));
  const places = found.slice(0, MOST_NAMED).map(({ file = "", line = 0 }) => `${file}:${line}`);
  return found.length > 0
    ? `${counted(found.length, "example")} (${places.join(", ")}${found.length > MOST_NAMED ? ", …" : ""})`
    : undefined;
}
