import type { OptimizeOptions } from "../../engine/optimize";
import type { Parts } from "../../engine/settings";
import { LARGE_TEST } from "../../engine/verdict/size";
import { problemInSetting, type Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Setup } from "../../record/events";
import { allowsLoss } from "../../record/margin";
import type { Task } from "../settings/readSettings";
import type { Seed } from "./seed";
import type { TaskEvaluator } from "./taskEvaluator";
import { hasMetric } from "./taskMetric";

/** Each cut is made in the shortest text so far, and needs few results to go by. Nothing that adds text is tried. */
const SHORTENING: Partial<Parts> = {
  selector: "current-best",
  components: "together",
  minibatchSize: 8,
  examples: false,
  merge: false,
};

/** What a task's goal changes of its strategy. Its own `search` still has the last word. */
export function partsForGoal(task: Task): Partial<Parts> {
  const isShorter = task.goal === "shorter";
  const needsMany = isShorter || task.newModel !== undefined || hasMetric(task);
  return { ...(isShorter && SHORTENING), ...(needsMany && { testSize: LARGE_TEST }) };
}

/** What a run is after. Throws if the task can't have that goal. */
export function aimOf(
  { task, seed, built }: { task: Task; seed: Seed; built: TaskEvaluator },
  models: Pick<Setup, "move" | "searchModel">,
): OptimizeOptions["aim"] {
  const { goal, margin } = task;
  const refuse = (key: string, cause: string): Problem =>
    problemInSetting(["gepa.tasks", task.name ?? "", key], cause);
  if (goal === "shorter" && emptyIn(seed.texts).length > 0)
    throw refuse("goal", "there is no text to shorten yet.");
  if (models.move && emptyIn(seed.texts).length > 0)
    throw refuse("newModel", "there is no prompt to move yet.");
  const [lowest, highest] = built.evaluator.range ?? [0, Infinity];
  if (margin !== undefined && margin >= highest - lowest)
    throw refuse(
      "margin",
      `scores run from ${lowest} to ${highest}, so any text is within ${margin} of any other. A margin of 5 points is ${(highest - lowest) / 20}.`,
    );
  const aim = { goal, ...models };
  return allowsLoss(aim) ? { ...aim, margin } : aim;
}
