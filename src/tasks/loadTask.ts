import { checksOf } from "../datasets/columns";
import { labelsOf } from "../datasets/labels";
import type { Limits } from "../engine/events";
import { testedRows } from "../engine/optimize";
import { partsOf, type Parts } from "../engine/parts";
import { BUDGET_SIZES, callsFor } from "../engine/plan";
import { Problem } from "../problem";
import { CopiedRows } from "../reflection/copiedRows";
import { ModelProposer } from "../reflection/proposer";
import type { ComponentBrief } from "../reflection/request";
import { SEARCHING_PROVIDERS } from "../models/webSearch";
import type { Task } from "./readSettings";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import type { Surroundings } from "./surroundings";
import { TaskEvaluator } from "./taskEvaluator";
import { maxLengthOf } from "./taskGuard";
import type { TaskModel } from "./taskModels";
import { loadTaskRows, type TaskRows } from "./taskRows";

/** What a run, an evaluation and a dry run all start from. */
export interface LoadedTask {
  task: Task;
  seed: Seed;
  parts: Parts;
  taskRows: TaskRows;
  built: TaskEvaluator;
  /** The right label by row id, where the task sorts inputs into a few. */
  labels: Map<string, string>;
  limits: Limits;
  warnings: string[];
}

const DEFAULT_COMMAND_CALLS = 50;

/** Finds every fault of the rows and the evaluators that can be found without spending. */
export async function loadTask(task: Task, seed: Seed, surroundings: Surroundings): Promise<LoadedTask> {
  const parts = partsOfTask(task);
  const taskRows = await loadTaskRows(task, surroundings.folder, parts.race);
  const built = await TaskEvaluator.build(task, seed, taskRows.all, surroundings);
  // What a command scores may be code, in which a word that is also a label means nothing.
  const labels = labelsOf(built.kind === "prompt" ? taskRows.rows.training : [], columnsOf(task).expected);
  const limits = limitsOf(task, (count) =>
    callsFor(taskRows.rows, testedRows(taskRows).length, parts, count),
  );
  return {
    task,
    seed,
    parts,
    taskRows,
    built,
    labels,
    limits,
    warnings: [...taskRows.warnings, ...built.warnings],
  };
}

export function partsOfTask({ strategy = "default", search, objectives = [] }: Task): Parts {
  return { ...partsOf(strategy), ...(objectives.length > 0 && { frontier: "hybrid" }), ...search };
}

export function proposerOf(loaded: LoadedTask, reflection: TaskModel): ModelProposer {
  const { task, seed, parts, built, labels, taskRows } = loaded;
  const { objective, background, maxLength, research, search: { instructions } = {} } = task;
  if (research && !reflection.search)
    throw new Problem(
      "input",
      `Web research needs a reflection model of ${SEARCHING_PROVIDERS.join(", ")}. ${reflection.name} has no search tool.`,
      { action: "chooseModels" },
    );
  return new ModelProposer(
    reflection.chat,
    {
      ...{ objective, background, instructions, maxLength, labels, kind: built.kind },
      ...{ components: briefsOf(task, seed), scoresOnlyLabels: scoresOnlyLabels(loaded) },
    },
    built.isFilled,
    parts.copyGuard ? new CopiedRows(taskRows.rows.training) : undefined,
    research ? reflection.search : undefined,
  );
}

function scoresOnlyLabels({ task: { evaluators }, taskRows }: LoadedTask): boolean {
  const [only, other] = evaluators.map(({ settings }) => settings);
  if (only?.type !== "checks" || other || taskRows.rows.training.some((row) => checksOf(row).length > 0))
    return false;
  const [check, second] = only.checks ?? [];
  return !second && (check?.type === "equals" || check?.type === "contains") && !check.value && !check.negate;
}

function briefsOf(task: Task, { components }: Seed): Record<string, ComponentBrief> {
  return Object.fromEntries(
    components.map(({ name, target, kept }) => [
      name,
      { ...target, maxLength: maxLengthOf(task, target), placeholders: kept?.placeholders ?? [] },
    ]),
  );
}

function limitsOf(
  { budget = {}, stop, evaluators }: Task,
  callsForProposals: (count: number) => number,
): Limits {
  if (typeof budget === "string") return { ...stop, maxCalls: callsForProposals(BUDGET_SIZES[budget]) };
  if ((budget.maxCalls ?? budget.maxCost ?? budget.maxIterations) !== undefined)
    return { ...stop, ...budget };
  const hasCommand = evaluators.some(({ settings }) => settings.type === "command");
  return { ...stop, maxCalls: hasCommand ? DEFAULT_COMMAND_CALLS : callsForProposals(BUDGET_SIZES.medium) };
}
