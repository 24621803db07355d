import { randomInt } from "node:crypto";
import type { Limits } from "../engine/events";
import { optimize, type OptimizeOptions, type RunResult } from "../engine/optimize";
import { ampleCalls, type Plan } from "../engine/plan";
import { seededRandom } from "../engine/random";
import { Problem } from "../problem";
import { ModelProposer } from "../reflection/proposer";
import { Journal, type RunHeader } from "../runs/journal";
import type { Task } from "./readSettings";
import { buildEvaluator, type Surroundings } from "./taskEvaluator";
import { buildModel } from "./taskModels";
import { loadTaskRows } from "./taskRows";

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
const MINIBATCH_SIZE = 3;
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
  const { mode, training, validation, warnings } = await loadTaskRows(task, surroundings.folder);
  const rows = [...new Set([...training, ...validation])].sort(
    (one, other) => (one.line ?? 0) - (other.line ?? 0),
  );
  const { evaluator, concurrency, kind, isFilled, model } = await buildEvaluator(
    task,
    seed,
    rows,
    surroundings,
  );
  const reflection = await buildModel("reflection", task.reflectionModel, surroundings.models);
  await model?.check(signal);
  await reflection.check(signal);

  const plan = { validation, minibatchSize: Math.min(MINIBATCH_SIZE, training.length) };
  const header: RunHeader = {
    task: task.name,
    objective: task.objective,
    targets: task.target ? { [COMPONENT]: task.target } : {},
    taskModel: model?.name,
    reflectionModel: reflection.name,
    randomSeed: task.randomSeed ?? randomInt(2 ** 31),
  };
  return {
    header,
    start: (runFolder, onEvent) => {
      const journal = Journal.create(runFolder, header);
      const result = optimize({
        seed: { [COMPONENT]: seed },
        strategy: task.strategy ?? "reference",
        limits: limitsOf(task, plan),
        proposer: new ModelProposer(
          reflection.chat,
          { kind, objective: task.objective, background: task.background },
          isFilled,
        ),
        random: seededRandom(header.randomSeed),
        now: Date.now,
        onEvent: (event, state) => {
          journal.append(event);
          onEvent(event, state);
        },
        ...{ mode, training, plan, warnings, evaluator, concurrency, signal },
      });
      return { journal, result: result.finally(() => journal.close()) };
    },
  };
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

function limitsOf({ budget = {}, evaluator }: Task, plan: Plan): Limits {
  if ((budget.maxCalls ?? budget.maxCost ?? budget.maxIterations) !== undefined) return budget;
  return { maxCalls: evaluator.type === "command" ? DEFAULT_COMMAND_CALLS : ampleCalls(plan) };
}
