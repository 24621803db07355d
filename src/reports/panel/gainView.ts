import type { RunState } from "../../record/state";
import { endsText, marginText } from "../goalText";
import { gainFigure, scaleOf } from "../scores";
import { percentage } from "../verdictText";

/** The finalist less the seed, on fresh calls. */
export interface GainView {
  gain: number;
  interval: [number, number];
  /** The loss that still counts as no worse. */
  margin?: number;
  labels: { low: string; high: string; gain: string; interval: string; margin?: string };
}

export function gainView({ verdict, look, setup }: RunState): GainView | undefined {
  // An interval on the search's own rows would look like evidence.
  if (verdict?.basis === "too-few" || (!verdict && look && look.fixed + look.broken === 0)) return undefined;
  const { gain, interval, confidence = 0, obstacle } = verdict ?? look ?? {};
  if (!interval || typeof gain !== "number" || obstacle) return undefined;
  const [margin, scale] = [verdict?.margin, scaleOf(setup)];
  const [low = "", high = ""] = endsText(interval, scale, margin);
  return {
    gain,
    interval,
    margin,
    labels: {
      low,
      high,
      gain: gainFigure(gain, scale),
      margin: margin === undefined ? undefined : `the margin, a loss of ${marginText(margin, scale)}`,
      interval: `where the true gain is likely to lie (${percentage(confidence)} interval)`,
    },
  };
}
