import type { OptimizeOptions } from "../../engine/optimize";
import type { Parts } from "../../engine/settings";
import { LARGE_TEST } from "../../engine/verdict/size";
import { problemInSetting, type Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import { allowsLoss } from "../../record/margin";
import type { Task } from "../settings/readSettings";
import type { LoadedTask } from "./loadTask";

/** Each cut is made in the shortest text so far, and needs few results to go by. Nothing that adds text is tried. */
const SHORTENING: Partial<Parts> = {
  selector: "current-best",
  components: "together",
  minibatchSize: 8,
  examples: false,
  merge: false,
};

/** What a task's goal changes of its strategy. Its own `search` still has the last word. */
export function partsForGoal({ goal }: Task): Partial<Parts> {
  return goal === "shorter" ? { ...SHORTENING, testSize: LARGE_TEST } : {};
}

/** What a run is after. Throws if the task can't have that goal. */
export function aimOf({ task, seed, built }: LoadedTask): OptimizeOptions["aim"] {
  const { goal, margin } = task;
  const refuse = (key: string, cause: string): Problem =>
    problemInSetting(["gepa.tasks", task.name ?? "", key], cause);
  if (goal === "shorter" && emptyIn(seed.texts).length > 0)
    throw refuse("goal", "there is no text to shorten yet.");
  const [lowest, highest] = built.evaluator.range ?? [0, Infinity];
  if (margin !== undefined && margin >= highest - lowest)
    throw refuse(
      "margin",
      `scores run from ${lowest} to ${highest}, so any text is within ${margin} of any other. A margin of 5 points is ${(highest - lowest) / 20}.`,
    );
  const aim = { goal };
  return allowsLoss(aim) ? { ...aim, margin } : aim;
}
