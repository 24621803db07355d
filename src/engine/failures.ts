import type { Trace } from "../ledger/calls";
import { estimatedScore, pooledResults } from "../record/estimates";
import type { Candidate } from "../record/events";
import type { Row } from "../record/row";
import { scaleOf, scoreIn } from "../record/scores";
import type { Evolution } from "./evolution";
import { shuffled } from "./random";

/** Each showing leaves a row this share of its claim to another: one that stays wrong may be mislabelled. */
const CLAIM_AFTER_SHOWING = 0.7;
/** How many results the candidate's mean counts for, in guessing its score on a row. */
const WEIGHT_OF_MEAN = 0.7;
/** After this many calls, fewer failures than were wanted will do. */
const MOST_CALLS = 40;

/** Finds rows that a parent gets wrong, trying first those that its relatives got wrong. */
export class FailureFinder {
  constructor(private readonly evolution: Evolution) {}

  /** Every trace is the parent's own. There are none only if it is perfect on all the rows. */
  async find(iteration: number, parent: Candidate): Promise<Trace[]> {
    const { search, plan, memory } = this.evolution;
    const found: Trace[] = [];
    const seen: Trace[] = [];
    const waiting = this.mostPromisingFirst(parent);
    const takenMeanwhile = { ...memory.showings };
    const isFree = ({ id }: Row): boolean => takenMeanwhile[id] === memory.showings[id];
    // With no declared range, what is not among the lowest scores can't be known to be a failure.
    const mostTried = (): number =>
      !search.state.setup?.range ? 3 * plan.minibatchSize : seen.length > 0 ? MOST_CALLS : Infinity;

    for (let tried = 0; found.length < plan.minibatchSize && waiting.length > 0 && tried < mostTried();) {
      const rows = waiting.splice(0, plan.minibatchSize - found.length);
      tried += rows.length;
      await search.cover(iteration, parent, rows);
      for (const row of rows) {
        const outcome = search.shortfall(parent, row);
        if (!outcome) continue;
        seen.push({ row, outcome });
        const { lowest, highest } = scaleOf(search.state);
        // Proposals in flight take different failures where there are enough.
        if (!isFree(row) || (highest > lowest && scoreIn(outcome) === highest)) continue;
        found.push({ row, outcome });
        memory.showings[row.id] = (memory.showings[row.id] ?? 0) + 1;
      }
    }
    return found.length > 0 ? found : seen.slice(0, plan.minibatchSize);
  }

  private mostPromisingFirst(parent: Candidate): Row[] {
    const { search, rows, random, memory } = this.evolution;
    const { leader } = search;
    const { cells } = search.current(parent);
    const ofParent = this.shortfallGuesser(parent);
    // What the leader already gets right is no use to fix, since the child must beat the leader.
    const ofLeader = parent.id === leader.id ? () => 1 : this.shortfallGuesser(leader);
    const mustPass = new Set(rows.mustPass);
    const promiseOf = (row: Row): number => {
      if (cells.has(row.id) && !search.shortfall(parent, row)) return 0;
      const claim = CLAIM_AFTER_SHOWING ** (memory.showings[row.id] ?? 0) * (mustPass.has(row) ? 4 : 1);
      return claim * ofParent(row) * ofLeader(row);
    };
    return shuffled(rows.training, random)
      .map((row) => ({ row, promise: promiseOf(row) }))
      .sort((one, other) => other.promise - one.promise)
      .map(({ row }) => row);
  }

  /** How far below the top a candidate probably is on a row, from 0 to 1. */
  private shortfallGuesser(candidate: Candidate): (row: Row) => number {
    const { search } = this.evolution;
    const { lowest, highest, span } = scaleOf(search.state);
    const usual = estimatedScore(search.state, candidate) ?? lowest;
    const pooled = pooledResults(search.state, search.current(candidate), lowest);
    return (row) => {
      const { total, weight } = pooled.get(row.id) ?? { total: 0, weight: 0 };
      const guess = (total + WEIGHT_OF_MEAN * usual) / (weight + WEIGHT_OF_MEAN);
      return Math.max(0.01, (highest - guess) / span);
    };
  }
}
