import { randomInt } from "node:crypto";
import { labelsOf } from "../datasets/labels";
import type { Components, Limits } from "../engine/events";
import { emptyIn } from "../engine/opening";
import { optimize, testedRows, type OptimizeOptions, type RunResult } from "../engine/optimize";
import { partsOf } from "../engine/parts";
import { BUDGET_SIZES, callsFor } from "../engine/plan";
import type { VerdictHistory } from "../engine/ports";
import { seededRandom } from "../engine/random";
import { Problem } from "../problem";
import { CopiedRows } from "../reflection/copiedRows";
import { ModelProposer } from "../reflection/proposer";
import type { ComponentBrief } from "../reflection/request";
import { Journal, type RunHeader } from "../runs/journal";
import type { Task } from "./readSettings";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { buildEvaluator, type Surroundings } from "./taskEvaluator";
import { buildGuard, maxLengthOf } from "./taskGuard";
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

const DEFAULT_COMMAND_CALLS = 50;
const RUINED_TEXT = "Lorem ipsum.";

/**
 * Builds a run from a task, and finds every fault that can be found without spending.
 * @param scored two texts to score side by side, in place of a search
 */
export async function prepareRun(
  task: Task,
  seed: Seed,
  surroundings: Surroundings,
  signal: AbortSignal,
  scored?: { seed: Components; mix: Components },
): Promise<PreparedRun> {
  if (emptyIn(seed.texts).length > 0 && task.objective === undefined) {
    throw new Problem("input", "There is no seed, so an objective is needed to draft one from.", {
      action: "editSetting",
      path: ["gepa.tasks", task.name ?? ""],
    });
  }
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
  const { evaluator, concurrency, kind, isFilled, model, copies } = await buildEvaluator(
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
    {
      ...{ kind, objective, background, instructions, maxLength, labels, components: briefsOf(task, seed) },
      scoresOnlyLabels: task.evaluator.type === "checks" && task.evaluator.checks.length === 1,
    },
    isFilled,
    copiedRows,
  );
  const limits = limitsOf(task, (proposals) => callsFor(rows, testedRows(taskRows).length, parts, proposals));
  const header: RunHeader = {
    task: task.name,
    objective,
    targets: seed.targets,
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
        seed: seed.texts,
        ...scored,
        probe: copies && { ruined: ruined(seed), onDoubt: surroundings.onDoubt ?? (() => Promise.resolve()) },
        random: seededRandom(header.randomSeed),
        now: Date.now,
        onEvent: (event, state) => {
          journal.append(event);
          onEvent(event, state);
        },
        ...{ strategy, parts, rows, sealed, history, limits, warnings },
        ...{ proposer, guard, evaluator, concurrency, signal },
      });
      const cleanUp = async (): Promise<void> => {
        journal.close();
        await copies?.remove();
      };
      return { journal, result: result.finally(cleanUp) };
    },
  };
}

function historyOf(task: Task, seed: Seed, { sealed, splitFile }: TaskRows): VerdictHistory | undefined {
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
    Object.values(seed.texts).join("\n\n"),
    sealed.map(({ unit }) => unit),
    conditions,
  );
}

function briefsOf(task: Task, { components }: Seed): Record<string, ComponentBrief> {
  return Object.fromEntries(
    components.map(({ name, target, kept }) => [
      name,
      { ...target, maxLength: maxLengthOf(task, target), placeholders: kept?.placeholders ?? [] },
    ]),
  );
}

/** It keeps its placeholders, so that the program still compiles and only the text is at fault. */
function ruined({ components }: Seed): Components {
  return Object.fromEntries(
    components.map(({ name, text, target, interpolations }) => [
      name,
      target?.outputSchema ? "{}" : target?.ranges ? text : [RUINED_TEXT, ...interpolations].join(" "),
    ]),
  );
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
