import { BudgetSpent } from "./budget";
import type { StopReason } from "./events";
import type { Evolution } from "./evolution";
import { Iterations, type IterationEnd } from "./iteration";
import { reasonToStop } from "./stops";

/** One proposal keeps about this many evaluations going. */
const CALLS_AT_ONCE = 4;
/** Proposals in flight don't know of each other, so they mend the same faults: the more so, the fewer the rows. */
const MOST_IN_FLIGHT = 3;
const ROWS_FOR_EACH = 40;
/** From this price, in evaluator calls, reflections are most of the bill, and none is risked to save time. */
const DEAR_REFLECTION = 30;

/** Runs iterations, several at once with no barrier between them, until something ends the search. */
export async function evolve(evolution: Evolution, concurrency: number): Promise<StopReason> {
  const { search, parts, rows } = evolution;
  const workers =
    parts.proposalsInFlight ??
    Math.min(
      MOST_IN_FLIGHT,
      Math.ceil(concurrency / CALLS_AT_ONCE),
      Math.ceil(rows.training.length / ROWS_FOR_EACH),
    );
  const iterations = new Iterations(evolution);
  const progress = { inFlight: 0, sinceImprovement: 0 };
  let gained = 0;
  let exhausted = false;
  let lastReason: StopReason = "budget";

  const note = (iteration: number, { result, reason, gain = 0, ...end }: IterationEnd): void => {
    search.emit({ type: "iterationEnded", iteration, result, reason });
    exhausted ||= end.exhausted === true;
    gained += gain;
    const least = search.state.setup?.limits.minImprovement ?? 0;
    if (gained > 0 && gained >= least) [gained, progress.sinceImprovement] = [0, 0];
    else progress.sinceImprovement++;
  };

  const work = async (): Promise<StopReason> => {
    for (;;) {
      const refusalsInARow = iterations.experience.refusals.length;
      const reason = exhausted ? "perfect" : reasonToStop(evolution, { ...progress, refusalsInARow });
      if (reason) return reason;
      const isDear =
        parts.proposalsInFlight === undefined && search.budget.reflectionPrice >= DEAR_REFLECTION;
      if (isDear && progress.inFlight > 0) return "budget";
      const iteration = search.state.iterations.length + 1;
      progress.inFlight++;
      try {
        note(iteration, await iterations.run(iteration));
      } catch (error) {
        if (!(error instanceof BudgetSpent)) throw error;
        note(iteration, { result: "skipped", reason: "The budget ran out." });
        return "budget";
      } finally {
        progress.inFlight--;
      }
    }
  };

  // The last to stop knows best why: the others may only have left it room.
  await search.all(Array.from({ length: workers }, async () => (lastReason = await work())));
  return lastReason;
}
