import { BudgetSpent } from "./budget";
import type { StopReason } from "./events";
import type { Evolution } from "./evolution";
import { Iterations, type IterationEnd } from "./iteration";
import { reasonToStop } from "./stops";

/** Runs iterations, several at once with no barrier between them, until something ends the search. */
export async function evolve(evolution: Evolution): Promise<StopReason> {
  const { search, parts } = evolution;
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
  await search.all(Array.from({ length: parts.proposalsInFlight }, async () => (lastReason = await work())));
  return lastReason;
}
