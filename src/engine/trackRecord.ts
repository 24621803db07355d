import { mean, scatter, sum } from "../record/arithmetic";
import type { Memory } from "./memory";

// What this run's proposals may be like. Each pair of these is one hypothesis, and races show which ones fit.
/** The share of a gain at the gate that carries over to other rows. */
const CARRY_OVERS = [-0.1, 0.15, 0.3, 0.5];
/** How far true gains stray from that, as a share of the scale's span. */
const SPREADS = [0.02, 0.05, 0.1, 0.2];
/** Most edits do little, so at first each spread is less likely than the one before, by this much in log-odds. */
const RARER_BY = 1.2;

/** Before any race: how much one row's difference varies, as a share of the span. */
const FIRST_ROW_SPREAD = 0.45;
/** How many rows the variance of earlier races counts for in a new one. */
const ROWS_BORROWED = 8;
/** Proposals change as a text matures, so old races say little. */
const RACES_REMEMBERED = 40;

export interface Belief {
  gain: number;
  deviation: number;
}

type Race = Memory["races"][number];

/** A race is too short to settle much alone, so it is read in the light of how this run's earlier ones went. */
export class TrackRecord {
  constructor(private readonly races: Race[]) {}

  /** @param promise what the child would gain if it did on all failures what it did at the gate */
  believe(promise: number, differences: readonly number[], span: number): Belief {
    const usual = this.rowVariance(span);
    const luckOf = ({ scatter, rows }: Race): number =>
      (scatter + ROWS_BORROWED * usual) / (rows - 1 + ROWS_BORROWED) / rows;
    const now = raceOf(promise, differences);
    const guesses = CARRY_OVERS.flatMap((carryOver) =>
      SPREADS.map((share, rank) => {
        const spread = (share * span) ** 2;
        const fitOf = (race: Race): number => {
          const variance = spread + luckOf(race);
          return -((race.gain - race.promise * carryOver) ** 2 / variance + Math.log(variance)) / 2;
        };
        const trust = spread / (spread + luckOf(now));
        return {
          fit: sum([...this.races, now].map(fitOf)) - RARER_BY * rank,
          gain: trust * now.gain + (1 - trust) * promise * carryOver,
          variance: (1 - trust) * spread,
        };
      }),
    );
    const best = Math.max(...guesses.map(({ fit }) => fit));
    const weighted = (value: (guess: (typeof guesses)[number]) => number): number =>
      sum(guesses.map((guess) => Math.exp(guess.fit - best) * value(guess)));
    const total = weighted(() => 1);
    const gain = weighted((guess) => guess.gain) / total;
    return {
      gain,
      deviation: Math.sqrt(weighted((guess) => guess.variance + (guess.gain - gain) ** 2) / total),
    };
  }

  add(promise: number, differences: readonly number[]): void {
    this.races.push(raceOf(promise, differences));
    if (this.races.length > RACES_REMEMBERED) this.races.shift();
  }

  private rowVariance(span: number): number {
    let [total, weight] = [(FIRST_ROW_SPREAD * span) ** 2, 1];
    for (const race of this.races) [total, weight] = [total + race.scatter, weight + race.rows - 1];
    return total / weight;
  }
}

function raceOf(promise: number, differences: readonly number[]): Race {
  return { promise, gain: mean(differences), rows: differences.length, scatter: scatter(differences) };
}
