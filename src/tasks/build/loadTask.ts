import { labelsOf } from "../../datasets/labels";
import { testedRows } from "../../engine/optimize";
import { callsFor } from "../../engine/plan";
import { partsOf, type Parts } from "../../engine/settings";
import { callsToTest } from "../../engine/verdict/size";
import { BUDGET_SIZES } from "../../ledger/budget";
import type { Limits } from "../../record/events";
import { RowText } from "../../reflection/guards/rowText";
import { startsProgram } from "../settings/evaluatorSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { partsForGoal } from "./taskGoal";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { TaskEvaluator } from "./taskEvaluator";
import { loadTaskRows, type TaskRows } from "./taskRows";

/** What a run, an evaluation and a dry run all start from. */
export interface LoadedTask {
  task: Task;
  folder: string;
  seed: Seed;
  parts: Parts;
  taskRows: TaskRows;
  built: TaskEvaluator;
  /** The right label by row id, where the task sorts inputs into a few. */
  labels: Map<string, string>;
  rowText: RowText;
  limits: Limits;
  warnings: string[];
}

const DEFAULT_COMMAND_CALLS = 50;

/** Finds every fault of the rows and the evaluators that can be found without spending. */
export async function loadTask(task: Task, seed: Seed, surroundings: Surroundings): Promise<LoadedTask> {
  const parts = partsOfTask(task);
  const taskRows = await loadTaskRows(task, surroundings.folder, { seed, testsets: surroundings.testsets });
  const built = await TaskEvaluator.build(task, seed, taskRows, surroundings);
  // What a command scores may be code, in which a word that is also a label means nothing.
  const labels = labelsOf(built.kind === "prompt" ? taskRows.rows.training : [], columnsOf(task).expected);
  const limits = limitsOf(task, taskRows.sealed.length, (count) =>
    callsFor(taskRows.rows, testedRows(taskRows).length, parts, count),
  );
  return {
    task,
    folder: surroundings.folder,
    seed,
    parts,
    taskRows,
    built,
    labels,
    rowText: new RowText(task.rowText ?? "safe", {
      rows: [...new Set([...taskRows.rows.training, ...taskRows.rows.mustPass])],
      sentColumns: built.sentColumns,
      labels: new Set(labels.values()),
      seed: seed.texts,
    }),
    limits,
    warnings: [...taskRows.warnings, ...built.warnings],
  };
}

function partsOfTask(task: Task): Parts {
  const { strategy = "default", search, objectives = [] } = task;
  return {
    ...partsOf(strategy),
    ...partsForGoal(task),
    ...(objectives.length > 0 && { frontier: "hybrid" }),
    ...search,
  };
}

function limitsOf(
  { budget = {}, stop, evaluators }: Task,
  sealedRows: number,
  callsForProposals: (count: number) => number,
): Limits {
  if (typeof budget === "string") return { ...stop, maxCalls: callsForProposals(BUDGET_SIZES[budget]) };
  if ((budget.maxCalls ?? budget.maxCost ?? budget.maxIterations) !== undefined)
    return { ...stop, ...budget };
  const hasCommand = evaluators.some(({ settings }) => startsProgram(settings));
  const forCommand = Math.max(DEFAULT_COMMAND_CALLS, callsToTest(sealedRows));
  return { ...stop, maxCalls: hasCommand ? forCommand : callsForProposals(BUDGET_SIZES.medium) };
}
