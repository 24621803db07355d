import { clamp, mean, scatter } from "./arithmetic";

// Before any race. The two spreads are shares of the scale's span.
const FIRST_CARRY_OVER = 0.2;
const FIRST_SPREAD = 0.1;
const FIRST_ROW_SPREAD = 0.45;
/** How many races those first guesses count for. */
const GUESS_WEIGHT = 4;
const LEAST_SPREAD = 0.06;

export interface Belief {
  gain: number;
  deviation: number;
}

/**
 * What this run's races have shown of its proposals: how much of a gain at the gate carries over to other rows,
 * and how widely children differ. A race is too short to settle much alone, so it starts from that.
 */
export class TrackRecord {
  private readonly races: { promise: number; gain: number; rows: number; scatter: number }[] = [];
  lost = 0;

  /** @param promise what the child would gain if it did on all failures what it did at the gate */
  believe(promise: number, differences: readonly number[], span: number): Belief {
    const rows = differences.length;
    const rowVariance =
      (scatter(differences) + GUESS_WEIGHT * this.rowVariance(span)) / (rows - 1 + GUESS_WEIGHT);
    const [before, now] = [1 / this.spread(span) ** 2, rows / rowVariance];
    return {
      gain: (before * promise * this.carryOver(span) + now * mean(differences)) / (before + now),
      deviation: Math.sqrt(1 / (before + now)),
    };
  }

  add(promise: number, differences: readonly number[]): void {
    this.races.push({
      promise,
      gain: mean(differences),
      rows: differences.length,
      scatter: scatter(differences),
    });
  }

  private carryOver(span: number): number {
    let [gained, promised] = [FIRST_CARRY_OVER * span, span];
    for (const { promise, gain } of this.races) [gained, promised] = [gained + gain, promised + promise];
    return clamp(gained / promised, -0.5, 0.5);
  }

  /** Of true gains around what the gate foretold: the spread that was seen, less what luck accounts for. */
  private spread(span: number): number {
    const [carryOver, rowVariance] = [this.carryOver(span), this.rowVariance(span)];
    let total = GUESS_WEIGHT * (FIRST_SPREAD * span) ** 2;
    for (const { promise, gain, rows } of this.races)
      total += (gain - promise * carryOver) ** 2 - rowVariance / rows;
    return Math.sqrt(Math.max(total / (GUESS_WEIGHT + this.races.length), (LEAST_SPREAD * span) ** 2));
  }

  private rowVariance(span: number): number {
    let [total, weight] = [(FIRST_ROW_SPREAD * span) ** 2, 1];
    for (const race of this.races) [total, weight] = [total + race.scatter, weight + race.rows - 1];
    return total / weight;
  }
}
