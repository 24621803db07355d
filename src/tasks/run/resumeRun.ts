import { hashOf } from "../../hash";
import { Past } from "../../ledger/past";
import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import { changesBetween, isOwnRule, nameOfCondition } from "../../record/conditions";
import type { Components, Limits } from "../../record/events";
import { isMix, type RunState } from "../../record/state";
import type { Journal, SavedRun } from "../../runs/journal";
import { keepOutOfGit } from "../../runs/keepOutOfGit";
import { inputFilesOf } from "../build/conditions";
import type { Seed } from "../build/seed";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { ownSplitOf } from "./assumedGroups";
import { oldScoresStand, scoredReasoning } from "./oldScores";
import type { PreparedRun } from "./prepareRun";
import { readyRun, type Readied, type RunOptions } from "./readyRun";

export interface ResumeOptions extends RunOptions {
  /** Replace the run's own. They count from its start, and are asked for only once it is known that it can go on. */
  limits?: Limits | (() => Promise<Limits>);
  /** Go on from the run's own seed, though the file has another text now. */
  keepsSeed?: boolean;
}

/** Readies a saved run to go on. Throws, naming it, if anything that its scores depend on has changed. */
export async function prepareResume(
  { journal, state }: SavedRun,
  task: Task,
  today: Seed,
  surroundings: Surroundings,
  options: ResumeOptions,
): Promise<PreparedRun> {
  const { header, folder } = journal;
  if (header.staged || isMix(state)) throw new Problem("input", "This run holds no search that could go on.");
  const keepsSeed = options.keepsSeed === true || Object.keys(header.targets).length === 0;
  const seed = keepsSeed ? today.withTexts(seedOf(state) ?? today.texts) : today;
  const isOver = state.ending?.status === "finished" && !options.limits;
  let ready = await readyRun(task, seed, surroundings, options);
  const { sealedRows } = header.conditions;
  const own =
    ready.conditions.sealedRows === sealedRows
      ? undefined
      : await ownSplitOf(ready.loaded, sealedRows, surroundings);
  // A verdict that was given on twins of searched rows must pass no gate.
  if (own && !(isOver && own.twins > 0)) {
    await ready.close();
    ready = await readyRun(own.task, seed, surroundings, options);
    Object.assign(ready.conditions, { sealedRows });
    ready.loaded.warnings.push(...own.warnings);
  }
  const changes = await changesSince(journal, ready);
  if (changes.length > 0) {
    const [target] = Object.values(header.targets);
    throw new Problem(
      "input",
      `This has changed since the run began: ${changes.map(nameOfCondition).join(", ")}. Old and new scores can't be mixed. ${wayOnAfter(changes)}`,
      target && { action: "optimize", file: target.file, task: header.task, aim: header.aim },
    );
  }
  ready.project?.requireSameAs(folder);
  if (ready.reflectionModel !== header.reflectionModel)
    ready.loaded.warnings.push(
      `The reflection model has changed from ${header.reflectionModel ?? "none"} to ${ready.reflectionModel}. Scores don't depend on it.`,
    );
  if (options.baseUrl !== undefined && hashOf(options.baseUrl) !== header.endpoint)
    ready.loaded.warnings.push(
      "This is another --base-url than the run began with. Its scores hold only if the models there are the same.",
    );

  const past = new Past(state);
  await journal.replay((event, position) => past.add(event, position));
  const limits =
    typeof options.limits === "function"
      ? await options.limits().catch(async (error: unknown) => {
          await ready.close();
          throw error;
        })
      : options.limits;
  const newLimits = limits && { ...state.setup?.limits, ...limits };
  return {
    header: { ...header, inputs: inputFilesOf(ready.loaded) },
    folder,
    start: async (_, onEvent) => {
      // The run may have been carried to a folder that lacks its split.
      ready.loaded.taskRows.saveSplit();
      keepOutOfGit(surroundings.folder, folder);
      await journal.reopen();
      return ready.launch(journal, { past, newLimits, onEvent });
    },
  };
}

function wayOnAfter(changes: readonly string[]): string {
  if (changes.some(isOwnRule)) return "Start a new run.";
  return changes.join() === "seed"
    ? "Go on from the run's own seed with --keep-seed, or start a new run."
    : "Undo that, or start a new run.";
}

/** The texts that a run was given: those that it drafted were empty. */
function seedOf({ candidates: [first], setup }: RunState): Components | undefined {
  return (
    first &&
    Object.fromEntries(
      Object.entries(first.components).map(([name, text]) => [
        name,
        setup?.drafted.includes(name) ? "" : text,
      ]),
    )
  );
}

export function hasOtherSeed(state: RunState, today: Seed): boolean {
  const own = seedOf(state);
  return own !== undefined && !sameText(own, today.texts);
}

async function changesSince(journal: Journal, { conditions, loaded: { built } }: Readied): Promise<string[]> {
  // A run that didn't record its endpoint, or its program's model, has only the user's word for it.
  const changed = changesBetween(journal.header.conditions, conditions).filter(
    (key) => !["endpoint", "programModel"].includes(key) || key in journal.header.conditions,
  );
  // A scorer's rules also come and go with the evaluator and the rows, and those can be changed back.
  const others = changed.filter((key) => key !== "scorers");
  if (others.length > 0) return others;
  if (built.taskModel && (await scoredReasoning(journal))) return ["scorers"];
  return changed.length === 0 || (await oldScoresStand(journal, built)) ? [] : changed;
}
