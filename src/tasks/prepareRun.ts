import { randomInt } from "node:crypto";
import type { Components } from "../engine/events";
import { emptyIn } from "../engine/opening";
import { optimize, type OptimizeOptions, type RunResult } from "../engine/optimize";
import type { VerdictHistory } from "../engine/ports";
import { seededRandom } from "../engine/random";
import { Problem } from "../problem";
import { Journal, type RunHeader } from "../runs/journal";
import { conditionsOf, type Conditions } from "./conditions";
import { loadTask, proposerOf } from "./loadTask";
import type { Task } from "./readSettings";
import type { Seed } from "./seed";
import type { Surroundings } from "./surroundings";
import { buildGuard } from "./taskGuard";
import { buildModel } from "./taskModels";
import type { TaskRows } from "./taskRows";

export interface PreparedRun {
  header: RunHeader;
  /** Opens the journal at once, so that a view can follow the run from its first event. */
  start(
    runFolder: string,
    onEvent: OptimizeOptions["onEvent"],
  ): { journal: Journal; result: Promise<RunResult> };
}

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
  const { strategy = "default", objective } = task;
  const loaded = await loadTask(task, seed, surroundings);
  const { parts, taskRows, built, labels, limits, warnings } = loaded;
  const { rows, sealed, splitFile } = taskRows;
  const { evaluator, concurrency } = built;
  const guard = await buildGuard(task, seed, new Set(labels.values()), built.isFilled, surroundings);
  const reflection = await buildModel("reflection", task.reflectionModel, surroundings.models);
  const proposer = proposerOf(loaded, reflection);
  await built.checkModels(signal);
  await reflection.check(signal);

  const conditions = await conditionsOf(task, built, surroundings.folder);
  const header: RunHeader = {
    task: task.name,
    objective,
    targets: seed.targets,
    taskModel: built.taskModel?.name,
    reflectionModel: reflection.name,
    randomSeed: task.randomSeed ?? randomInt(2 ** 31),
    split: sealed.length > 0 ? splitFile?.name : undefined,
  };
  return {
    header,
    start: (runFolder, onEvent) => {
      taskRows.saveSplit();
      const history = historyOf(conditions, seed, taskRows);
      const journal = Journal.create(runFolder, header);
      const result = optimize({
        seed: seed.texts,
        ...scored,
        probe: built.usesCopies
          ? { ruined: ruined(seed), onDoubt: surroundings.onDoubt ?? (() => Promise.resolve()) }
          : undefined,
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
        await built.close();
      };
      return { journal, result: result.finally(cleanUp) };
    },
  };
}

function historyOf(
  conditions: Conditions,
  seed: Seed,
  { sealed, splitFile }: TaskRows,
): VerdictHistory | undefined {
  if (sealed.length === 0) return undefined;
  return splitFile?.historyOf(
    Object.values(seed.texts).join("\n\n"),
    sealed.map(({ unit }) => unit),
    JSON.stringify([sealed.map(({ id }) => id), conditions]),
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
