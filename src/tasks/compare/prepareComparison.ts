import { randomInt, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { compare } from "../../engine/compare";
import { testedRows } from "../../engine/optimize";
import { MOST_PAIRS } from "../../engine/verdict/size";
import { hashOf } from "../../hash";
import { controlsOf } from "../../ledger/controls";
import { Ledger } from "../../ledger/ledger";
import { Past } from "../../ledger/past";
import { Scoring } from "../../ledger/scoring";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Conditions } from "../../record/conditions";
import type { Limits, Setup } from "../../record/events";
import { isModelWritten, type Row } from "../../record/row";
import type { ComparisonRequest, RunHeader } from "../../runs/header";
import { Journal, type SavedRun } from "../../runs/journal";
import { lapsedUpTo } from "../../runs/keptReplies";
import { newWorkFolder } from "../../runs/runFolders";
import { unfinishedWork } from "../../runs/unfinishedWork";
import { inputConditionsOf, inputFilesOf } from "../build/conditions";
import { loadTask, type LoadedTask } from "../build/loadTask";
import { ownColumnsOf } from "../build/rowFiles";
import { Seed } from "../build/seed";
import type { TaskRows } from "../build/taskRows";
import type { PreparedRun } from "../run/prepareRun";
import { ProjectWatch } from "../run/projectWatch";
import { verdictHistoryOf } from "../run/readyRun";
import { nameOfModel } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { commitOf } from "./git";
import { otherVersion, type OtherVersion } from "./otherVersion";
import { pairwiseCriticOf, withCriticIfNeeded } from "./pairwise";
import { buildSides, conditionsOfBoth, evaluatorOf } from "./sides";

export interface ComparisonOptions extends ComparisonRequest {
  signal: AbortSignal;
  /** Gives a file's text on disk, with `\n` for every line ending. */
  read: (file: string) => Promise<string>;
  /** A task's calls are counted for a search, so they bind a comparison only where this asks for it. */
  maxCalls?: number | "as-a-run";
  /** One that is cut short goes on under the limits that it was given. */
  keepsLimits?: boolean;
  /** Those that gave the task, fit to be shown to anyone. */
  flags?: string[];
}

/** Builds a comparison, and finds every fault that can be found without spending. One that was cut short goes on. */
export async function prepareComparison(
  given: Task,
  seed: Seed,
  surroundings: Surroundings,
  options: ComparisonOptions,
): Promise<PreparedRun & { folder: string }> {
  const { signal, read, model } = options;
  const { folder } = surroundings;
  if (emptyIn(seed.texts).length > 0)
    throw new Problem("input", "There is no text to compare: the prompt is empty.");
  // What a search would be after is not the question here, and its verdicts must not stand in for this one.
  const aimless = { goal: undefined, margin: undefined, newModel: undefined, searchModel: undefined };
  const task = await withCriticIfNeeded({ ...given, ...aimless }, folder);
  const ownModel = model === undefined ? undefined : nameOfModel(task.taskModel);
  const loaded = await loadTask(task, seed, surroundings);
  const { taskRows, built } = loaded;
  const other = await otherVersion(options.against, loaded, read);
  const sides = await buildSides(loaded, other, model, surroundings);
  const critic = await pairwiseCriticOf(loaded);
  const [theirs, ours] = sides.map(({ texts, conditions }) => [texts, conditions]);
  const areSame = isDeepStrictEqual(theirs, ours);
  if (!areSame) for (const side of sides) await side.built.checkModels(signal);

  // With no rows there is nothing to seal or to look at, and only fresh pairs of runs can answer.
  const confirms = options.confirms || task.dataset === undefined;
  const conditions = conditionsOfBoth(sides, critic !== undefined);
  const project = await ProjectWatch.of(loaded, conditions, surroundings.outputs);
  const saved = project && (await Seed.load(seed.targets, read).catch(() => undefined));
  const rows = rowsToLookAt(taskRows);
  const header: RunHeader = {
    work: "comparison",
    id: randomUUID(),
    task: task.name,
    targets: seed.targets,
    taskModel: built.taskModel?.name ?? ownModel,
    conditions: {
      ...conditions,
      ...inputConditionsOf(loaded, seed.texts),
      otherVersion: hashOf(JSON.stringify([other.seed.texts, confirms])),
    },
    inputs: [...inputFilesOf(loaded), ...(other.version.kind === "file" ? [other.version.file] : [])],
    randomSeed: task.randomSeed ?? randomInt(2 ** 31),
    split: taskRows.sealed.length > 0 ? taskRows.split?.name : undefined,
    comparison: { against: other.version, model, confirms: options.confirms },
    commit: await commitOf(seed, folder),
    flags: options.flags,
  };
  const unfinished = await unfinishedComparison(folder, header.conditions, project);
  const earlierLimits = options.keepsLimits ? unfinished?.state.setup?.limits : undefined;
  const limits: Limits = earlierLimits ?? {
    maxCalls: options.maxCalls === "as-a-run" ? loaded.limits.maxCalls : options.maxCalls,
    maxCost: loaded.limits.maxCost,
  };

  return {
    header,
    folder: unfinished?.journal.folder ?? newWorkFolder(folder, "comparison"),
    start: async (runFolder, onEvent) => {
      if (!areSame) taskRows.saveSplit(confirms ? undefined : rows);
      const past = unfinished && new Past(unfinished.state);
      await unfinished?.journal.replay((event, position) => past?.add(event, position));
      await unfinished?.journal.reopen();
      const journal = unfinished?.journal ?? Journal.create(runFolder, header);
      const ledger = new Ledger({ limits, signal, now: Date.now, journal, onEvent, past });
      const evaluator = evaluatorOf(loaded, sides, {
        ...{ surroundings, critic, project, saved },
        comparesModels: model !== undefined,
        guarded: (inner) =>
          project?.guarding(inner, journal.folder, () => ledger.state.testStart !== undefined) ?? inner,
      });
      const concurrency = Math.min(...sides.map((side) => side.built.concurrency));
      const occasion = (): string => `${journal.header.id ?? ""} ${ledger.record.usage.evaluatorCalls}`;
      const comparison = {
        names: namesOf(other, model, ownModel),
        confirms,
        ofModels: model !== undefined,
        isPairwise: critic && true,
      };
      const { range, isSpeed, metric } = evaluator;
      const result = ledger.run(() =>
        compare(new Scoring(ledger, { evaluator, concurrency }), {
          setup: { ...setupOf(loaded), limits, range, isSpeed, metric, comparison },
          texts: [sides[0].texts, sides[1].texts],
          areSame,
          rows,
          mustPass: taskRows.rows.mustPass,
          tested: testedRows(taskRows),
          history: confirms
            ? verdictHistoryOf({ ...loaded, seed: other.seed }, conditions, project, occasion)
            : undefined,
          randomSeed: journal.header.randomSeed,
          warnings: loaded.warnings,
        }),
      );
      const cleanUp = async (): Promise<void> => {
        project?.settle(journal.folder);
        journal.close();
        for (const one of new Set([built, sides[0].built])) await one.close();
      };
      const controls = controlsOf(ledger);
      // There is no search to steer.
      controls.close();
      return { journal, controls, result: result.finally(cleanUp) };
    },
  };
}

/** Every must-pass row, and as many others as a verdict may take. Ids are hashes, so the first are a fair sample that lasts. */
function rowsToLookAt({ rows: { training, validation, mustPass } }: TaskRows): Row[] {
  const others = [...new Set([...validation, ...training])].filter((row) => !mustPass.includes(row));
  return [...mustPass, ...others.sort((one, other) => (one.id < other.id ? -1 : 1)).slice(0, MOST_PAIRS)];
}

function namesOf({ name, version }: OtherVersion, model?: string, ownModel = ""): [string, string] {
  if (model === undefined) return [name, "your prompt"];
  return version.kind === "same" ? [model, ownModel] : [`${name} on ${model}`, `your prompt on ${ownModel}`];
}

function setupOf({ task, taskRows }: LoadedTask): Omit<Setup, "limits"> {
  const { mode, basis } = taskRows.rows;
  return {
    ...{ strategy: "compare", frontier: "instance", mode, basis, drafted: [] },
    sealedRows: taskRows.sealed.length,
    columns: ownColumnsOf(task),
    modelWrittenRows: testedRows(taskRows).filter(isModelWritten).length || undefined,
  };
}

async function unfinishedComparison(
  folder: string,
  conditions: Conditions,
  project: ProjectWatch | undefined,
): Promise<SavedRun | undefined> {
  const found = await unfinishedWork(folder, "comparison", conditions);
  if (!found || (found.state.updatedAt ?? 0) <= lapsedUpTo(folder)) return undefined;
  // What made a look crash may have been mended since. Its other results are kept, and cost nothing again.
  const { candidates, testStart } = found.state;
  if (!testStart && candidates.some(({ cells }) => [...cells.values()].some(({ crashed }) => crashed)))
    return undefined;
  try {
    project?.requireSameAs(found.journal.folder);
    return found;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
