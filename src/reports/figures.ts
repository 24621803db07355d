import { estimatedScore, noiseOf } from "../engine/estimates";
import type { Limits } from "../engine/events";
import type { RunState, ScoredCandidate, Usage } from "../engine/state";

/** Scores from 0 to 1 read best as percentages, and their differences as points. Any other scale stays as it is. */
export function isPercentScale({ setup }: Pick<RunState, "setup">): boolean {
  return setup?.range?.[0] === 0 && setup.range[1] === 1;
}

export function scoreText(score: number | undefined, percent: boolean): string {
  if (score === undefined) return "no score";
  return percent ? `${Number((100 * score).toFixed(1))}%` : String(Number(score.toPrecision(4)));
}

/** A candidate's score with its noise. `≈` says that relatives' results stand in on some rows, or none do. */
export function candidateScoreText(state: RunState, candidate: ScoredCandidate): string {
  const [score, noise] = [estimatedScore(state, candidate), noiseOf(state, candidate)];
  const percent = isPercentScale(state);
  if (score === undefined) return scoreText(score, percent);
  const isExact = state.validationRowIds.every((rowId) => candidate.cells.has(rowId));
  const shown = isExact
    ? scoreText(score, percent)
    : `≈${percent ? `${Math.round(100 * score)}%` : scoreText(score, false)}`;
  return noise === undefined
    ? shown
    : `${shown} ±${percent ? Math.round(100 * noise) : Number(noise.toPrecision(2))}`;
}

export function gainText(gain: number, percent: boolean): string {
  const figure = signed(gain, percent);
  return percent ? `${figure} ${/^.1$/.test(figure) ? "point" : "points"}` : figure;
}

/** Whole points, but a small gain is never rounded to zero: that would hide which side of it an interval ends on. */
export function signed(gain: number, percent: boolean): string {
  const points = 100 * Math.abs(gain);
  const size = !percent
    ? Number(Math.abs(gain).toPrecision(3))
    : points < 1
      ? Number(points.toPrecision(1))
      : Math.round(points);
  return gain === 0 ? "0" : `${gain < 0 ? "−" : "+"}${size}`;
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.0995 ? `$${Number(amount.toPrecision(2))}` : `$${amount.toFixed(2)}`;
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

/** Tokens that were not reported are never shown as zero. */
export function tokensText({ inputTokens, outputTokens, untalliedCalls }: Usage): string {
  if (untalliedCalls > 0 && inputTokens === 0) return "tokens unknown";
  const [input, output] = [inputTokens, outputTokens].map((count) => count.toLocaleString("en"));
  return `${untalliedCalls > 0 ? "at least " : ""}${input ?? ""} tokens in and ${output ?? ""} out`;
}

export function durationText(seconds: number): string {
  if (seconds < 90) return seconds < 1 ? "under a second" : `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Number((seconds / 3600).toPrecision(2))} h`;
}

export function limitsText({ maxCalls, maxCost, maxIterations }: Limits): string {
  const limits = [
    maxCalls && counted(maxCalls, "evaluator call"),
    maxCost && dollars(maxCost),
    maxIterations && counted(maxIterations, "iteration"),
  ];
  return limits.filter(Boolean).join(" or ");
}
