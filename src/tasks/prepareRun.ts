import { randomInt } from "node:crypto";
import { labelsOf } from "../datasets/labels";
import type { Limits } from "../engine/events";
import { optimize, testedRows, type OptimizeOptions, type RunResult } from "../engine/optimize";
import { partsOf } from "../engine/parts";
import { BUDGET_SIZES, callsFor } from "../engine/plan";
import type { VerdictHistory } from "../engine/ports";
import { seededRandom } from "../engine/random";
import { Problem } from "../problem";
import { CopiedRows } from "../reflection/copiedRows";
import { ModelProposer } from "../reflection/proposer";
import { Journal, type RunHeader } from "../runs/journal";
import type { Task } from "./readSettings";
import { columnsOf } from "./rowFiles";
import { buildEvaluator, buildGuard, type Surroundings } from "./taskEvaluator";
import { buildModel } from "./taskModels";
import { loadTaskRows, type TaskRows } from "./taskRows";

export interface PreparedRun {
  header: RunHeader;
  /** Opens the journal at once, so that a view can follow the run from its first event. */
  start(
    runFolder: string,
    onEvent: OptimizeOptions["onEvent"],
  ): { journal: Journal; result: Promise<RunResult> };
}

/** The name of a task's only component. */
const COMPONENT = "prompt";
const DEFAULT_COMMAND_CALLS = 50;
const MOST_SEED_CHARACTERS = 1_000_000;

/** Builds a run from a task, and finds every fault that can be found without spending. */
export async function prepareRun(
  task: Task,
  seed: string,
  surroundings: Surroundings,
  signal: AbortSignal,
): Promise<PreparedRun> {
  checkSeed(task, seed);
  const {
    strategy = "default",
    objective,
    background,
    maxLength,
    search: { instructions, ...chosenParts } = {},
  } = task;
  const parts = { ...partsOf(strategy), ...chosenParts };
  const taskRows = await loadTaskRows(task, surroundings.folder, parts.race);
  const { rows, sealed, splitFile, warnings } = taskRows;
  const { evaluator, concurrency, kind, isFilled, model } = await buildEvaluator(
    task,
    seed,
    taskRows.all,
    surroundings,
  );
  // What a command scores may be code, in which a word that is also a label means nothing.
  const labels = labelsOf(kind === "prompt" ? rows.training : [], columnsOf(task).expected);
  const guard = await buildGuard(task, seed, new Set(labels.values()), isFilled, surroundings);
  const reflection = await buildModel("reflection", task.reflectionModel, surroundings.models);
  await model?.check(signal);
  await reflection.check(signal);

  const copiedRows = parts.copyGuard ? new CopiedRows(rows.training) : undefined;
  const proposer = new ModelProposer(
    reflection.chat,
    { kind, objective, background, instructions, maxLength, labels },
    isFilled,
    copiedRows,
  );
  const limits = limitsOf(task, (proposals) => callsFor(rows, testedRows(taskRows).length, parts, proposals));
  const header: RunHeader = {
    task: task.name,
    objective,
    targets: task.target ? { [COMPONENT]: task.target } : {},
    taskModel: model?.name,
    reflectionModel: reflection.name,
    randomSeed: task.randomSeed ?? randomInt(2 ** 31),
    split: sealed.length > 0 ? splitFile?.name : undefined,
  };
  return {
    header,
    start: (runFolder, onEvent) => {
      taskRows.saveSplit();
      const history = historyOf(task, seed, taskRows);
      const journal = Journal.create(runFolder, header);
      const result = optimize({
        seed: { [COMPONENT]: seed },
        random: seededRandom(header.randomSeed),
        now: Date.now,
        onEvent: (event, state) => {
          journal.append(event);
          onEvent(event, state);
        },
        ...{ strategy, parts, rows, sealed, history, limits, warnings },
        ...{ proposer, guard, evaluator, concurrency, signal },
      });
      return { journal, result: result.finally(() => journal.close()) };
    },
  };
}

function historyOf(task: Task, seed: string, { sealed, splitFile }: TaskRows): VerdictHistory | undefined {
  if (sealed.length === 0) return undefined;
  const { evaluator, taskModel, variables } = task;
  const conditions = JSON.stringify([
    sealed.map(({ id }) => id),
    { ...evaluator, concurrency: undefined },
    taskModel,
    variables ?? {},
    columnsOf(task),
  ]);
  return splitFile?.historyOf(
    seed,
    sealed.map(({ unit }) => unit),
    conditions,
  );
}

function checkSeed(task: Task, seed: string): void {
  if (seed.length > MOST_SEED_CHARACTERS) {
    throw new Problem(
      "input",
      `The seed is over the limit of ${MOST_SEED_CHARACTERS.toLocaleString("en")} characters. Select a part of it.`,
    );
  }
  if (seed.includes("\0")) throw new Problem("input", "The seed is not text: it holds NUL bytes.");
  if (seed.trim() === "" && task.objective === undefined) {
    throw new Problem("input", "There is no seed, so an objective is needed to draft one from.", {
      action: "editSetting",
      path: ["gepa.tasks", task.name ?? ""],
    });
  }
}

function limitsOf(
  { budget = {}, stop, evaluator }: Task,
  callsForProposals: (count: number) => number,
): Limits {
  if (typeof budget === "string") return { ...stop, maxCalls: callsForProposals(BUDGET_SIZES[budget]) };
  if ((budget.maxCalls ?? budget.maxCost ?? budget.maxIterations) !== undefined)
    return { ...stop, ...budget };
  return {
    ...stop,
    maxCalls: evaluator.type === "command" ? DEFAULT_COMMAND_CALLS : callsForProposals(BUDGET_SIZES.medium),
  };
}
