import type { RunState, Usage } from "../engine/state";

/** Scores from 0 to 1 read best as percentages, and their differences as points. Any other scale stays as it is. */
export function isPercentScale({ setup }: Pick<RunState, "setup">): boolean {
  return setup?.range?.[0] === 0 && setup.range[1] === 1;
}

export function scoreText(score: number | undefined, percent: boolean): string {
  if (score === undefined) return "no score";
  return percent ? `${Number((100 * score).toFixed(1))}%` : String(Number(score.toPrecision(4)));
}

export function gainText(gain: number, percent: boolean): string {
  const size = percent ? Number((100 * Math.abs(gain)).toFixed(1)) : Number(Math.abs(gain).toPrecision(3));
  return `${gain < 0 && size > 0 ? "−" : "+"}${percent ? counted(size, "point") : size}`;
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.1 ? `$${Number(amount.toPrecision(2))}` : `$${amount.toFixed(2)}`;
}

/** An unknown cost is never shown as zero. */
export function costText({ knownCost, unpricedCalls, uncountedCalls }: Usage): string {
  if (unpricedCalls > 0) return knownCost > 0 ? `at least ${dollars(knownCost)}` : "cost unknown";
  return uncountedCalls > 0
    ? `${dollars(knownCost)} (the evaluator's own cost is uncounted)`
    : dollars(knownCost);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
