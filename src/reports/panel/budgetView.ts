import type { RunState } from "../../record/state";
import { counted, dollars } from "../../text/figures";
import { durationText } from "../figures";
import { budgetShare } from "../summary";
import { secondsLeft } from "./timeLeft";

export interface BudgetView {
  share: number;
  /** Of each limit, and the time that this is likely to take. */
  left: string;
}

export function budgetView(state: RunState): BudgetView {
  const { setup, usage, iterations } = state;
  const { maxCalls, maxCost, maxIterations } = setup?.limits ?? {};
  const left = (most: number, used: number): number => Math.max(0, most - used);
  const limits = [
    maxCalls && `${left(maxCalls, usage.evaluatorCalls)} of ${counted(maxCalls, "call")}`,
    maxCost && `${dollars(left(maxCost, usage.knownCost))} of ${dollars(maxCost)}`,
    maxIterations && `${left(maxIterations, iterations.length)} of ${counted(maxIterations, "iteration")}`,
  ];
  const seconds = secondsLeft(state);
  const time = seconds === undefined ? "" : `, about ${durationText(Math.max(1, seconds))}`;
  return {
    share: budgetShare(state),
    left: `Left: ${limits.filter(Boolean).join(", ")}${time}`,
  };
}
