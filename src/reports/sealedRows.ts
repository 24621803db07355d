import { readableFieldsOf } from "../datasets/columns";
import { meanGain } from "../record/arithmetic";
import type { Row } from "../record/row";
import { leaderOf } from "../record/scores";
import type { RunState, Test } from "../record/state";
import { scoreOfFailure } from "../record/verdict";
import { resultFields, type Details, type ReadEvent } from "./details";
import { versionName } from "./names";

export interface SealedRow {
  /** All that may be said of it until it is revealed. */
  change: "broken" | "fixed" | "unchanged" | "not scored";
  tests: Test[];
}

/** The rows of a run's verdict, the broken ones first. */
export function sealedRowsOf(state: RunState): SealedRow[] {
  const { tests = [], setup } = state;
  const leaderId = leaderOf(state)?.id;
  const lowest = scoreOfFailure(state);
  const byRow = new Map<string, Test[]>();
  for (const test of setup?.basis === "sealed" ? tests : [])
    byRow.set(test.rowId, [...(byRow.get(test.rowId) ?? []), test]);
  const rows = [...byRow.values()].map((tests): SealedRow => {
    const scoresOf = (isFinalist: boolean): number[] => {
      const own = tests.filter(({ candidateId }) => (candidateId === leaderId) === isFinalist);
      const scores = own.flatMap(({ score }) => score ?? []);
      // As in the verdict, so that a row which it counts as broken is listed as broken.
      const failsAlone =
        own.length > 0 && scores.length === 0 && tests.some(({ score }) => score !== undefined);
      return failsAlone ? [lowest] : scores;
    };
    const [finalist, seed] = [scoresOf(true), scoresOf(false)];
    const gain = finalist.length > 0 && seed.length > 0 ? meanGain(finalist, seed) : undefined;
    return {
      tests,
      change: gain === undefined ? "not scored" : gain < 0 ? "broken" : gain > 0 ? "fixed" : "unchanged",
    };
  });
  return rows.sort((one, other) => one.change.localeCompare(other.change));
}

/** The row, and what each side made of it. */
export async function revealed(
  state: RunState,
  { tests, change }: SealedRow,
  read: ReadEvent,
): Promise<{ row?: Row; details: Details }> {
  const ordered = tests.toSorted((one, other) => one.candidateId.localeCompare(other.candidateId));
  const events = (await Promise.all(ordered.map(({ position }) => read(position)))).filter(
    (event) => event.type === "tested",
  );
  const row = events[0]?.row;
  const results = events.flatMap(({ candidateId, outcome }) =>
    resultFields(outcome).map(([name, text]): Details["fields"][number] => [
      `${versionName(state, candidateId)}: ${name}`,
      text,
    ]),
  );
  const title = `${row?.file ?? "The dataset"}, line ${row?.line ?? "?"}: ${change}, and no longer kept aside`;
  return { row, details: { title, fields: [...(row ? readableFieldsOf(row) : []), ...results] } };
}
