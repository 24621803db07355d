import type { Metric, Saving, Verdict } from "../record/events";
import { leaderOf } from "../record/scores";
import type { RunState } from "../record/state";
import { favoursSeed } from "../record/verdict";
import { dollars } from "../text/figures";
import { gainFigure, sizeText, type Scale } from "./scores";

// What a verdict says beside its finding, where the run has a goal, a metric or models of its own.

const METRICS = { mean: "mean", "macro-f1": "macro-F1", "balanced-accuracy": "balanced accuracy" };
/** A smaller difference in time is a service's ordinary jitter. */
const LEAST_SECONDS = 0.05;

export function metricName({ name, heaviest }: Metric): string {
  return `${heaviest === undefined ? "" : "weighted "}${METRICS[name]}`;
}

export function marginText(margin: number, scale: Scale): string {
  if (scale !== "percent") return sizeText(margin, scale);
  const points = Number((100 * margin).toPrecision(3));
  return `${points} ${points === 1 ? "point" : "points"}`;
}

/** An interval's ends. Whole points would hide which side of the margin one lies on, so near it they get a decimal. */
export function endsText(interval: readonly number[], scale: Scale, margin?: number): string[] {
  const isClose =
    scale === "percent" && margin !== undefined && Math.abs((interval[0] ?? 0) + margin) < 0.005;
  return interval.map((end) =>
    isClose && Math.abs(end) >= 0.01
      ? `${end < 0 ? "−" : "+"}${Math.abs(100 * end).toFixed(1)}`
      : gainFigure(end, scale),
  );
}

/** What the interval says of the margin. */
export function marginSentence(verdict: Verdict, scale: Scale): string | undefined {
  const { status, margin, interval, obstacle, basis } = verdict;
  if (margin === undefined || !interval || obstacle || basis === "too-few") return undefined;
  const size = marginText(margin, scale);
  if (status === "confirmed") return undefined;
  if (status === "no-worse")
    return `${interval[1] < 0 ? "It does lose a little, but that" : "That"} rules out a loss of ${size}, the margin.`;
  if (status === "worse")
    return `The loss ${interval[1] < -margin ? "is" : "may be"} more than ${size}, the margin.`;
  return favoursSeed(verdict)
    ? `It lost more than ${size}, the margin, though that could be chance.`
    : `That does not rule out a loss of ${size}, the margin.`;
}

export function savingSentences(saving: Saving, isMove: boolean): string {
  const {
    characters,
    tokensPerThousandCalls: tokens,
    dollarsPerThousandCalls: cost,
    secondsPerCall,
  } = saving;
  const [before, after] = characters;
  const amounts: [amount: number, text: string][] = [
    [tokens ?? 0, `${Number(Math.abs(tokens ?? 0).toPrecision(3)).toLocaleString("en")} tokens`],
    [cost ?? 0, dollars(Math.abs(cost ?? 0))],
  ];
  const clause = (verb: string, sign: number, end: string): string[] => {
    const own = amounts.filter(([amount]) => Math.sign(amount) === sign).map(([, text]) => text);
    return own.length > 0 ? [`${verb} ${own.join(" and ")}${end}`] : [];
  };
  const changes = [...clause("saves", 1, ""), ...clause("takes", -1, " more")];
  const seconds = isMove ? (secondsPerCall ?? 0) : 0;
  return [
    after < before &&
      `It is ${Math.floor(100 * (1 - after / before)) || "under 1"}% shorter: ${after.toLocaleString("en")} characters, down from ${before.toLocaleString("en")}.`,
    changes.length > 0 && `For each thousand calls it ${changes.join(", and ")}.`,
    cost === null && (tokens === null ? "Its tokens and cost are unknown." : "Its cost is unknown."),
    Math.abs(seconds) >= LEAST_SECONDS &&
      `A call is ${Number(Math.abs(seconds).toPrecision(2))} s ${seconds > 0 ? "faster" : "slower"}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Which models ran what, where that is not one model throughout. */
export function modelsNote(state: RunState): string {
  const { move, searchModel } = state.setup ?? {};
  const isSeedKept = leaderOf(state) === state.candidates[0];
  const moved =
    move &&
    ` This is ${isSeedKept ? "your prompt, unchanged," : "the new text"} on ${move.to} against your prompt on ${move.from}.`;
  return `${moved ?? ""}${searchModel === undefined ? "" : ` Only the search ran on ${searchModel}.`}`;
}

/** The model that the search's scores come from, where that is not the task's own. */
export function searchedOn({ setup }: Pick<RunState, "setup">): string | undefined {
  return setup?.searchModel ?? setup?.move?.to;
}
