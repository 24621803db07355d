import { optimize, testedRows, type OptimizeOptions } from "../../engine/optimize";
import type { Controls } from "../../ledger/controls";
import type { RunResult } from "../../ledger/endings";
import { Ledger, type LedgerOptions } from "../../ledger/ledger";
import { within } from "../../models/reusing";
import type { Conditions } from "../../record/conditions";
import type { Components } from "../../record/events";
import { isShown, type VerdictHistory } from "../../record/verdict";
import type { RunHeader } from "../../runs/header";
import type { Journal } from "../../runs/journal";
import { SplitFolder, splitNameOf } from "../../runs/splitFolder";
import { historyOf, type Tested } from "../../runs/tries";
import { conditionsOf, inputConditionsOf } from "../build/conditions";
import { loadTask, type LoadedTask } from "../build/loadTask";
import { ownColumnsOf } from "../build/rowFiles";
import type { Seed } from "../build/seed";
import { outputCommandOf } from "../build/taskCommands";
import { aimOf } from "../build/taskGoal";
import { buildGuard } from "../build/taskGuard";
import { buildModel } from "../build/taskModels";
import { proposerOf } from "../build/taskProposer";
import { guardWithout } from "../build/withoutSecrets";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { requireRoomToWin } from "./assumedGroups";
import { firstReflectionCost, requireRoomToTry } from "./leastLimits";
import { ProjectWatch } from "./projectWatch";
import { RunModels } from "./runModels";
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
  /** Those flags, fit to be shown to anyone. */
  flags?: string[];
  baseUrl?: string;
  /** What this run alone is after, which the task has been given in place of its own settings. */
  aim?: RunHeader["aim"];
  /** It runs unattended, again and again, so its tries are counted even where no row is sealed. */
  isNightly?: boolean;
}

/** A task that is ready to run, or to go on. */
export interface Readied {
  loaded: LoadedTask;
  reflectionModel: string;
  /** With those of the seed and the rows. */
  conditions: Conditions;
  /** Where the scores come from a program. */
  project?: ProjectWatch;
  /** For one that will not be launched. */
  close(): Promise<void>;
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
  const models = await RunModels.of(loaded, surroundings);
  const { evaluator, concurrency, searched } = models;
  const aim = aimOf(loaded, models.names);
  const guard = guardWithout(built.secrets, await buildGuard(task, seed, rowText, built, surroundings));
  // Another run wants other proposals, so a kept reflection answers only a run of the same random seed.
  let randomSeed: number | undefined;
  const { replies } = surroundings.models;
  const reflection = await buildModel("reflection", task.reflectionModel, {
    ...surroundings.models,
    replies: replies && within(replies, () => String(randomSeed)),
  });
  const proposer = proposerOf(searched, reflection);
  const firstReflection = await firstReflectionCost(loaded, proposer);
  if (isNewSearch) {
    await requireRoomToWin(loaded, surroundings);
    await requireRoomToTry(searched, firstReflection);
  }
  await models.check(signal);
  await reflection.check(signal);
  const conditions = { ...(await conditionsOf(task, built, surroundings.folder)), ...models.conditions };
  const project = await ProjectWatch.of(loaded, conditions, surroundings.outputs);
  const { onDoubt = () => Promise.resolve() } = surroundings;

  return {
    loaded,
    reflectionModel: reflection.name,
    conditions: { ...conditions, ...inputConditionsOf(loaded, seed.texts) },
    project,
    close: () => models.close(),
    launch: (journal, { onEvent, past, ...more }) => {
      ({ randomSeed } = journal.header);
      const ledger = new Ledger({
        limits,
        signal,
        now: Date.now,
        journal,
        onEvent,
        past,
        firstReflection: more.mix ? 0 : firstReflection,
      });
      const { id } = journal.header;
      const occasion = (): string | undefined => id && `${id} ${ledger.record.usage.evaluatorCalls}`;
      const { controls, result } = optimize(ledger, {
        seed: seed.texts,
        strategy: task.strategy ?? "default",
        rows: taskRows.rows,
        sealed: taskRows.sealed,
        columns: ownColumnsOf(task),
        aim: more.mix ? undefined : aim,
        tryTest: models.tryTest,
        parts,
        warnings,
        proposer,
        guard,
        evaluator:
          project?.guarding(evaluator, journal.folder, () => ledger.state.testStart !== undefined) ??
          evaluator,
        concurrency,
        preflight: () => tryReflection(ledger, reflection, journal.header),
        ...more,
        history: verdictHistoryOf(loaded, conditions, project, occasion, isNightly),
        probe: built.usesCopies ? { ruined: ruined(seed), onDoubt } : undefined,
        randomSeed,
      });
      const cleanUp = async (): Promise<void> => {
        // A win that stands from before must not outlive an edit that is taken for the command's.
        if (!isShown(ledger.state.verdict)) project?.settle(journal.folder);
        journal.close();
        await models.close();
      };
      return { journal, controls, result: result.finally(cleanUp) };
    },
  };
}

/** With no sealed rows, tries are counted only for a nightly run, against its target's file. */
export function verdictHistoryOf(
  { task, seed, folder, taskRows }: LoadedTask,
  conditions: Conditions,
  project: ProjectWatch | undefined,
  occasion: Tested["occasion"],
  isNightly = false,
): VerdictHistory | undefined {
  const { sealed, split, rows } = taskRows;
  const known = JSON.stringify([testedRows(taskRows).map(({ id, unit }) => [id, unit]), conditions]);
  const tested = {
    seed: seed.texts,
    occasion,
    conditions: () => {
      // A service may have changed, and nothing here would show it.
      const parts = [outputCommandOf(task), ...task.evaluators.map(({ settings }) => settings)];
      if (parts.some((one) => one && "url" in one)) return undefined;
      const files = project?.fingerprint();
      return project ? files && known + files : known;
    },
  };
  if (split && sealed.length > 0) return historyOf(split.folder, { ...tested, sealed: split.keysOf(sealed) });
  const [target] = Object.values(seed.targets);
  return isNightly && target && rows.basis === "inputs"
    ? historyOf(new SplitFolder(folder, [splitNameOf(folder, target.file)]), tested)
    : undefined;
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
