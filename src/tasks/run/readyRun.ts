import { optimize, type OptimizeOptions } from "../../engine/optimize";
import type { Controls } from "../../ledger/controls";
import type { RunResult } from "../../ledger/endings";
import { Ledger, type LedgerOptions } from "../../ledger/ledger";
import type { Conditions } from "../../record/conditions";
import type { Components } from "../../record/events";
import type { VerdictHistory } from "../../record/verdict";
import type { Journal } from "../../runs/journal";
import { SplitFile } from "../../runs/splitFile";
import { conditionsOf, inputConditionsOf } from "../build/conditions";
import { loadTask, type LoadedTask } from "../build/loadTask";
import { columnsOf } from "../build/rowFiles";
import type { Seed } from "../build/seed";
import { buildGuard } from "../build/taskGuard";
import { buildModel } from "../build/taskModels";
import { proposerOf } from "../build/taskProposer";
import { guardWithout } from "../build/withoutSecrets";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { firstReflectionCost, requireRoomToTry } from "./leastLimits";
import { tryReflection } from "./tryReflection";

export interface StartedRun {
  journal: Journal;
  controls: Controls;
  result: Promise<RunResult>;
}

export interface RunOptions {
  signal: AbortSignal;
  /** Two texts to score side by side, in place of a search. */
  scored?: { seed: Components; mix: Components };
  /** Flags have given or changed the task. */
  isFromFlags?: boolean;
  baseUrl?: string;
  /** It runs unattended, again and again, so its tries are counted even where no row is sealed. */
  isNightly?: boolean;
}

/** A task that is ready to run, or to go on. */
export interface Readied {
  loaded: LoadedTask;
  reflectionModel: string;
  /** With those of the seed and the rows. */
  conditions: Conditions;
  launch(
    journal: Journal,
    more: Partial<OptimizeOptions> & Pick<LedgerOptions, "onEvent" | "past">,
  ): StartedRun;
}

const RUINED_TEXT = "Lorem ipsum.";

export async function readyRun(
  task: Task,
  seed: Seed,
  surroundings: Surroundings,
  { signal, isNightly }: RunOptions,
  isNewSearch = false,
): Promise<Readied> {
  const loaded = await loadTask(task, seed, surroundings);
  const { parts, taskRows, built, rowText, limits, warnings } = loaded;
  const { evaluator, concurrency } = built;
  const guard = guardWithout(built.secrets, await buildGuard(task, seed, rowText, built, surroundings));
  const reflection = await buildModel("reflection", task.reflectionModel, surroundings.models);
  const proposer = proposerOf(loaded, reflection);
  const firstReflection = await firstReflectionCost(loaded, proposer);
  if (isNewSearch) await requireRoomToTry(loaded, firstReflection);
  await built.checkModels(signal);
  await reflection.check(signal);
  const conditions = await conditionsOf(task, built, surroundings.folder);
  const { onDoubt = () => Promise.resolve() } = surroundings;

  return {
    loaded,
    reflectionModel: reflection.name,
    conditions: { ...conditions, ...inputConditionsOf(loaded, seed.texts) },
    launch: (journal, { onEvent, past, ...more }) => {
      const ledger = new Ledger({
        limits,
        signal,
        now: Date.now,
        journal,
        onEvent,
        past,
        firstReflection: more.mix ? 0 : firstReflection,
      });
      const { controls, result } = optimize(ledger, {
        seed: seed.texts,
        strategy: task.strategy ?? "default",
        rows: taskRows.rows,
        sealed: taskRows.sealed,
        columns: task.columns && columnsOf(task),
        parts,
        warnings,
        proposer,
        guard,
        evaluator,
        concurrency,
        preflight: () => tryReflection(ledger, reflection, journal.header),
        ...more,
        history: historyOf(conditions, loaded, isNightly ? surroundings.folder : undefined),
        probe: built.usesCopies ? { ruined: ruined(seed), onDoubt } : undefined,
        randomSeed: journal.header.randomSeed,
      });
      const cleanUp = async (): Promise<void> => {
        journal.close();
        await built.close();
      };
      return { journal, controls, result: result.finally(cleanUp) };
    },
  };
}

/** @param nightlyFolder the workspace, if tries are counted without sealed rows too */
function historyOf(
  conditions: Conditions,
  loaded: LoadedTask,
  nightlyFolder: string | undefined,
): VerdictHistory | undefined {
  const {
    seed,
    taskRows: { sealed, splitFile, rows },
  } = loaded;
  const [target] = Object.values(seed.targets);
  const ofTarget =
    nightlyFolder !== undefined && target && rows.basis === "inputs"
      ? SplitFile.of(nightlyFolder, target.file)
      : undefined;
  return (sealed.length > 0 ? splitFile : ofTarget)?.historyOf(
    Object.values(seed.texts).join("\n\n"),
    sealed.map(({ unit }) => unit),
    (sealed.length > 0 ? sealed : rows.validation).map(({ id }) => id),
    conditions,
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
