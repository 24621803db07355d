import type { RunEvent, TimedEvent } from "../../src/record/events";
import { uniform } from "../bench/arena/chance";

/** A made-up run, of any size, in which each candidate has run `rowsRun` of the rows. */
export function* largeRun(candidates: number, rows: number, rowsRun: number): Generator<TimedEvent> {
  const timed = (event: RunEvent) => ({ at: 0, event });
  const rowIds = Array.from({ length: rows }, (_, at) => `row${at}`);
  yield timed({
    type: "started",
    setup: {
      strategy: "default",
      frontier: "instance",
      basis: "inputs",
      sealedRows: 0,
      mode: "multi-task",
      limits: { maxIterations: candidates },
      drafted: [],
      range: [0, 1],
    },
  });
  yield timed({ type: "planned", validationRowIds: rowIds });
  for (const [at, id] of rowIds.entries())
    yield timed({
      type: "rowUsed",
      row: { id, value: { input: `Input ${at}` }, file: "rows.csv", line: at + 2 },
    });
  for (let iteration = 0; iteration < candidates; iteration++) {
    const [id, parentId] = [iteration, Math.floor(iteration * uniform("parent", iteration) ** 0.1)].map(
      (at) => `c${at}`,
    );
    const components = { prompt: `seed${"\nA rule.".repeat(iteration / 10)}` };
    const descent = iteration
      ? { parents: [parentId], origin: "reflection" as const }
      : { parents: [], origin: "seed" as const };
    if (iteration) yield timed({ type: "iterationStarted", iteration, parentId });
    yield timed({ type: "proposed", iteration, candidate: { id, components, ...descent } });
    for (let count = 0; count < rowsRun; count++) {
      const rowId = rowIds[(37 * iteration + count) % rows];
      const score = Number(uniform(id, rowId) < 0.4 + iteration / 1200);
      const outcome = { status: "scored" as const, score, output: "An answer.", diagnostics: {} };
      yield timed({ type: "evaluated", iteration, candidateId: id, rowId, outcome });
    }
    yield timed({ type: "admitted", candidateId: id });
    if (iteration % 50 === 49) yield timed({ type: "led", candidateId: id });
    if (iteration)
      yield timed({ type: "iterationEnded", iteration, result: "kept", reason: "It joined the pool." });
  }
  yield timed({ type: "ended", ending: { status: "stopped", stopReason: "user" } });
}
