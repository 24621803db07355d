import type { Setup } from "./events";
import { scaleOf } from "./scores";
import type { RunState } from "./state";

/** As a share of the scale. A larger loss is one that users would notice, and a smaller takes hundreds of rows to rule out. */
const USUAL_MARGIN = 0.05;

/** A shorter text or a cheaper model is a gain by itself, so such a run only has to show that little is lost. */
export function allowsLoss({ goal, move }: Pick<Setup, "goal" | "move"> = {}): boolean {
  return goal === "shorter" || move !== undefined;
}

/** The loss that still counts as no worse, in a run that allows one. */
export function marginOf(state: RunState): number | undefined {
  const { setup } = state;
  if (!allowsLoss(setup)) return undefined;
  const { span, highest } = scaleOf(state);
  // On an open scale, the scores seen may lie far closer together than any loss that matters.
  return setup?.margin ?? USUAL_MARGIN * (setup?.range ? span : Math.max(span, Math.abs(highest)));
}
