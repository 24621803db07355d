import { withoutColumn } from "../../datasets/columns";
import { PAIRWISE_REVISION, type PairwiseCritic } from "../../evaluators/pairwiseCritic";
import { hashOf } from "../../hash";
import type { Evaluator } from "../../ledger/calls";
import { messageOf, Problem } from "../../problem";
import type { Conditions } from "../../record/conditions";
import type { Components, Outcome } from "../../record/events";
import type { Row } from "../../record/row";
import { conditionsOf } from "../build/conditions";
import type { LoadedTask } from "../build/loadTask";
import type { Seed } from "../build/seed";
import { outputCommandOf } from "../build/taskCommands";
import { criticModelOf, TaskEvaluator } from "../build/taskEvaluator";
import type { ProjectWatch } from "../run/projectWatch";
import { nameOfModel, withModelReplaced } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { keepingResults } from "./keptResults";
import type { OtherVersion } from "./otherVersion";
import { duelling } from "./pairwise";

/** A version of the prompt on a model, ready to be scored. */
export interface BuiltSide {
  texts: Components;
  built: TaskEvaluator;
  conditions: Conditions;
}

/** The other version, and then the prompt as it is now. Throws if the other doesn't suit the rows. */
export async function buildSides(
  loaded: LoadedTask,
  other: OtherVersion,
  model: string | undefined,
  surroundings: Surroundings,
): Promise<[BuiltSide, BuiltSide]> {
  const { task, seed, built, taskRows, folder } = loaded;
  const isTimed = task.evaluators.some(({ settings }) => settings.type === "speed");
  if (model !== undefined) requireModels(loaded, isTimed);
  // The critic may default to the task model, and both sides must have one judge.
  const theirTask: Task =
    model === undefined
      ? task
      : {
          ...task,
          taskModel: withModelReplaced(task.taskModel, model),
          criticModel: task.criticModel ?? nameOfModel(criticModelOf(task)),
        };
  // A prompt file's old parameters and messages are part of its old request. A program's old code is not compared.
  const theirSeed =
    built.requests && !built.usesCopies && !task.promptfoo ? other.seed : seed.withTexts(other.seed.texts);
  let theirs: TaskEvaluator;
  try {
    if (!built.requests) requireFillable(seed, theirSeed.texts);
    if (built.usesCopies) theirSeed.filesWith({});
    theirs = await TaskEvaluator.build(theirTask, theirSeed, taskRows, surroundings);
  } catch (error) {
    if (!(error instanceof Problem) || model !== undefined) throw error;
    const remedy = error.remedy?.action === "setVariable" ? undefined : error.remedy;
    throw new Problem(error.kind, `With ${other.name}: ${messageOf(error)}`, remedy);
  }
  const sideOf = async (own: Task, { texts }: Seed, evaluator: TaskEvaluator): Promise<BuiltSide> => ({
    texts,
    built: evaluator,
    conditions: await conditionsOf(own, evaluator, folder),
  });
  // A speed is a multiple of the first side's.
  return [await sideOf(theirTask, theirSeed, theirs), await sideOf(task, seed, isTimed ? theirs : built)];
}

/** The other text runs in today's program, and its crashes there would pass for the prompt's merit. */
function requireFillable({ components }: Seed, texts: Components): void {
  for (const { name, kept } of components) {
    const fault = kept?.faultInFilling(texts[name] ?? "", "That text");
    if (fault) throw new Problem("input", `today's program can't fill it. ${fault}`);
  }
}

function partsOf(task: Task): object[] {
  return [outputCommandOf(task) ?? [], task.evaluators.map(({ settings }) => settings)].flat();
}

function requireModels({ task, built }: LoadedTask, isTimed: boolean): void {
  const runsProgram = partsOf(task).some((part) => "command" in part);
  if (isTimed || !(built.taskModel ?? runsProgram))
    throw new Problem("input", "This task calls no task model, so there are no two models to compare.");
  if (nameOfModel(task.taskModel) === undefined)
    throw new Problem(
      "input",
      "Name the model that your program uses now, with --task-model or the task's taskModel. The program is given each name in GEPA_TASK_MODEL.",
      { action: "chooseModels" },
    );
}

export interface Scored {
  surroundings: Surroundings;
  critic?: PairwiseCritic;
  /** Their cost and latency are the question, and a kept reply has neither. */
  comparesModels: boolean;
  project?: ProjectWatch;
  /** The prompt's files as they are on disk, where a program may read them. */
  saved?: Seed;
  guarded: (evaluator: Evaluator) => Evaluator;
}

/** One evaluator for the ledger, which gives each candidate's calls to its own side. */
export function evaluatorOf(loaded: LoadedTask, sides: readonly BuiltSide[], scored: Scored): Evaluator {
  const { critic } = scored;
  const own = sides.map((side) => ({ texts: side.texts, evaluator: sideEvaluator(loaded, side, scored) }));
  const evaluators = critic
    ? duelling(own, critic, (row) => withoutColumn(row, loaded.built.feedbackColumn))
    : own.map(({ evaluator }) => evaluator);
  const [other, now] = evaluators;
  if (!other || !now) throw new Error("A comparison has two sides.");
  const { recording } = loaded.built.programs;
  const noteModels = scored.comparesModels && recording && !recording.swap ? requiringTwoModels() : undefined;
  return {
    ...{ range: now.range, isSpeed: now.isSpeed, metric: now.metric },
    evaluate: async (components, row, context) => {
      // Two models may run the same text, so the look's calls are told apart by whose very object it is.
      const isOther = context.side ? context.side === "baseline" : components === sides[0]?.texts;
      const outcome = await (isOther ? other : now).evaluate(components, row, context);
      noteModels?.(row, isOther, outcome);
      return outcome;
    },
  };
}

/** A program that ignores the name that it is given would be compared with itself. Its recorded steps show that. */
function requiringTwoModels(): (row: Row, isOther: boolean, outcome: Outcome) => void {
  const called = new Map<string, string>();
  let haveDiffered = false;
  return ({ id }, isOther, { steps = [] }) => {
    const models = [...new Set(steps.flatMap(({ name }) => name ?? []))].sort().join(", ");
    called.set(`${id} ${String(isOther)}`, models);
    const opposite = called.get(`${id} ${String(!isOther)}`);
    if (!models || !opposite || (haveDiffered ||= opposite !== models)) return;
    throw new Problem(
      "input",
      `The program called ${models} on both sides. Have it take its model from GEPA_TASK_MODEL, or set the task's swapModel.`,
      { action: "editSetting", path: ["gepa.tasks", "", "record"] },
    );
  };
}

/** What a verdict on these two depends on. Where they differ only in their texts, it is what a run's depends on. */
export function conditionsOfBoth(
  [other, now]: readonly [BuiltSide, BuiltSide],
  isPairwise: boolean,
): Conditions {
  const theirs = JSON.stringify(other.conditions);
  return {
    ...now.conditions,
    ...(theirs !== JSON.stringify(now.conditions) && { against: hashOf(theirs) }),
    ...(isPairwise && { scorers: PAIRWISE_REVISION }),
  };
}

function sideEvaluator({ task, seed }: LoadedTask, side: BuiltSide, scored: Scored): Evaluator {
  const { texts, built, conditions } = side;
  const { surroundings, critic, comparesModels, project, saved, guarded } = scored;
  const inner = guarded(critic ? built.unscored : built.evaluator);
  const measured: Evaluator = {
    ...inner,
    evaluate: (components, row, context) =>
      inner.evaluate(components, row, comparesModels ? { ...context, onReuse: undefined } : context),
  };
  const files = project && filesAround(project, [seed, saved], texts);
  // Nothing shows when a service has changed, and a time holds only beside the one that was taken with it.
  const isKnown = partsOf(task).every(
    (part) => !("url" in part) && !("type" in part && part.type === "speed"),
  );
  const store = surroundings.models.replies;
  if (!store || !isKnown || (project && !files)) return measured;
  return keepingResults(measured, {
    store,
    role: built.requests ? "task" : "evaluator",
    causesOf: (row) => [conditions, files, Boolean(critic), comparesModels, built.requests?.for(texts, row)],
    isUnchanged: () => !project || project.fingerprint() !== undefined,
  });
}

/** A hash of all that a program could read beside this text, which stays the same when only the prompt is edited. */
function filesAround(
  project: ProjectWatch,
  seeds: (Seed | undefined)[],
  texts: Components,
): string | undefined {
  const others = project.fingerprintBesideTargets();
  if (others === undefined || seeds.includes(undefined)) return undefined;
  try {
    return hashOf(JSON.stringify([others, seeds.map((seed) => [...(seed?.filesWith(texts) ?? [])])]));
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
