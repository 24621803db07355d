import type { Evaluator } from "../ledger/calls";
import { measuredScore, noiseOf, rowsRunBy } from "../record/measured";
import type { RunState, ScoredCandidate } from "../record/state";
import { counted } from "../text/figures";

/** Scores from 0 to 1 read best as percentages, and speeds as multiples of the seed's. Any other stays as it is. */
export type Scale = "percent" | "speed" | "plain";

export function scaleOf({ range, isSpeed }: Pick<Evaluator, "range" | "isSpeed"> = {}): Scale {
  if (isSpeed) return "speed";
  return range?.[0] === 0 && range[1] === 1 ? "percent" : "plain";
}

export function scoreText(score: number | undefined, scale: Scale = "plain"): string {
  if (score === undefined) return "no score";
  if (scale === "percent") return `${Number((100 * score).toFixed(1))}%`;
  return scale === "speed" ? `${Number(score.toPrecision(3))}×` : String(Number(score.toPrecision(4)));
}

/** A candidate's score with its noise. If it has not run every row, it says how many. */
export function candidateScoreText(state: RunState, candidate: ScoredCandidate): string {
  const [score, noise] = [measuredScore(state, candidate), noiseOf(state, candidate)];
  const scale = scaleOf(state.setup);
  if (score === undefined) return scoreText(score);
  const [shown, rows] = [scoreText(score, scale), rowsRunBy(state, candidate)];
  if (rows < state.validationRowIds.length) return `${shown} on ${counted(rows, "row")}`;
  // Noise is measured on the seed, and a faster program's speed varies by far more.
  return scale === "speed" && candidate.origin !== "seed" ? shown : shown + noiseText(noise, scale);
}

/** What follows a score. Never "±0", which reads as certainty, though other rows would give another score. */
function noiseText(noise: number | undefined, scale: Scale): string {
  if (!noise) return "";
  return ` ±${scale === "percent" ? sizeText(noise, scale) : Number(noise.toPrecision(scale === "speed" ? 1 : 2))}`;
}

/** A gain with its unit. */
export function gainText(gain: number, scale: Scale): string {
  const figure = gainFigure(gain, scale);
  if (scale === "percent") return `${figure} ${/^.1$/.test(figure) ? "point" : "points"}`;
  return scale === "speed" ? `${figure} the speed` : figure;
}

/** A small gain is never rounded to none: that would hide which side of it an interval ends on. */
export function gainFigure(gain: number, scale: Scale): string {
  if (scale !== "speed") return gain === 0 ? "0" : `${gain < 0 ? "−" : "+"}${sizeText(gain, scale)}`;
  // The seed scores 1, and nothing scores below 0.
  const digits = Math.abs(gain) < 0.01 && gain !== 0 ? 2 - Math.floor(Math.log10(Math.abs(gain))) : 3;
  return `${Number(Math.max(0, 1 + gain).toPrecision(digits))}×`;
}

/** How large a difference is, in whole points where it is one point or more. */
export function sizeText(difference: number, scale: Scale): string {
  if (scale !== "percent") return String(Number(Math.abs(difference).toPrecision(3)));
  const points = 100 * Math.abs(difference);
  return String(points < 1 ? Number(points.toPrecision(1)) : Math.round(points));
}
