import { BudgetSpent } from "../ledger/budget";
import { headroomOf } from "../record/estimates";
import type { StopReason } from "../record/events";
import { scaleOf } from "../record/scores";
import type { Evolution } from "./evolution";
import { Iterations, type IterationEnd } from "./iteration";
import { reasonToStop } from "./stops";

/** One proposal keeps about this many evaluations going. */
const CALLS_AT_ONCE = 4;
const MOST_IN_FLIGHT = 3;
/** Proposals in flight don't know of each other, so they mend the same faults: the more so, the fewer are left. */
const FAILING_ROWS_FOR_EACH = 20;

/**
 * Runs iterations, several at once with no barrier between them, until something ends the search.
 * @param checkpoint is called just before the end of each is recorded
 */
export async function evolve(
  evolution: Evolution,
  concurrency: number,
  checkpoint: () => void,
): Promise<StopReason> {
  const { search, parts, memory } = evolution;
  const workers = parts.proposalsInFlight ?? Math.min(MOST_IN_FLIGHT, Math.ceil(concurrency / CALLS_AT_ONCE));
  const iterations = new Iterations(evolution);
  let inFlight = 0;
  let lastReason: StopReason = "budget";

  const note = (iteration: number, { result, reason, gain = 0, exhausted = false }: IterationEnd): void => {
    memory.ended++;
    memory.exhausted ||= exhausted;
    memory.gained += gain;
    const least = search.state.setup?.limits.minImprovement ?? 0;
    if (memory.gained > 0 && memory.gained >= least)
      Object.assign(memory, { gained: 0, sinceImprovement: 0 });
    else memory.sinceImprovement++;
    checkpoint();
    search.ledger.emit({ type: "iterationEnded", iteration, result, reason });
  };

  /** Whether the budget saw it through. */
  const run = async (iteration: number): Promise<boolean> => {
    inFlight++;
    try {
      note(iteration, await iterations.run(iteration));
      return true;
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      note(iteration, { result: "skipped", reason: "The budget ran out." });
      return false;
    } finally {
      inFlight--;
    }
  };

  const work = async (): Promise<StopReason> => {
    for (;;) {
      if (search.ledger.pause) throw search.ledger.pause;
      const reason = reasonToStop(evolution, inFlight);
      if (reason) return reason;
      if (inFlight >= roomInFlight(evolution) || !(await run(search.state.iterations.length + 1)))
        return "budget";
    }
  };

  for (const iteration of search.ledger.past?.closed ?? [])
    note(iteration, { result: "kept", reason: "The run was interrupted after its race." });
  await search.ledger.all(search.ledger.past?.redone.map(run) ?? []);
  search.ledger.catchUp();
  // The last to stop knows best why: the others may only have left it room.
  await search.ledger.all(Array.from({ length: workers }, async () => (lastReason = await work())));
  return lastReason;
}

/** The limit that follows from what only the run shows: its prices, and how much is left to mend. */
function roomInFlight({ search, parts, rows }: Evolution): number {
  if (parts.proposalsInFlight !== undefined) return parts.proposalsInFlight;
  // No dear reflection is risked to save time.
  if (search.ledger.budget.hasDearReflections) return 1;
  const failingShare = headroomOf(search.state, search.leader) / scaleOf(search.state).span;
  return Math.max(1, Math.ceil((failingShare * rows.training.length) / FAILING_ROWS_FOR_EACH));
}
