import type { Place } from "../../targets/place";
import { settingOf, shortNameOf, type Target } from "../../targets/target";
import { defaultModels, entriesOf } from "../../tasks/readSettings";
import type { TaskSettings } from "../../tasks/settings";
import type { SettingsDraft } from "../settingsDraft";
import { uriInFolder } from "../workspace";
import { chooseEvaluator } from "./chooseEvaluator";
import { chooseModel } from "./chooseModel";
import { chooseColumns, chooseRows } from "./chooseRows";
import { ask, choose, required, unusedName } from "./questions";

export interface ChosenTask {
  name: string;
  /** The user has just typed its evaluator's command. */
  approved: boolean;
}

/** Asks what a new task needs, and puts it in the draft. */
export async function setUpTask(draft: SettingsDraft, target: Target, place: Place): Promise<ChosenTask> {
  const name = unusedName(shortNameOf(target), entriesOf(draft.raw, "gepa.tasks"));
  const objective = await askObjective(place.text.trim() === "");
  const chosen = await chooseRows(draft.folder, uriInFolder(draft.folder, target.file));
  const evaluator = await chooseEvaluator(draft, chosen !== undefined, name);
  const usesTaskModel = evaluator.settings.type === "checks";
  const columns = chosen && usesTaskModel ? await chooseColumns(chosen.rows) : undefined;
  await chooseMissingModels(draft, usesTaskModel, defaultModels(draft.raw, process.env));

  const task: TaskSettings = {
    target: settingOf(target),
    objective: objective || undefined,
    dataset: chosen?.dataset,
    columns,
    evaluator: evaluator.name,
    budget: await chooseBudget(usesTaskModel),
  };
  draft.set(["gepa.tasks", name], task);
  return { name, approved: evaluator.isNew };
}

export async function chooseMissingModels(
  draft: SettingsDraft,
  usesTaskModel: boolean,
  have: Pick<TaskSettings, "taskModel" | "reflectionModel">,
): Promise<void> {
  const taskModel =
    usesTaskModel && have.taskModel === undefined ? await chooseModel("task", draft) : undefined;
  if (have.reflectionModel === undefined) await chooseModel("reflection", draft, taskModel);
}

export function askObjective(isEmpty: boolean): Promise<string> {
  return ask("What should this text achieve?", {
    prompt: isEmpty
      ? "There is no text yet, so a first one is drafted from your answer."
      : "It guides the reflection model. You may leave it empty.",
    placeHolder: "Route each ticket to the right team",
    validateInput: isEmpty ? required("An empty prompt needs an objective.") : undefined,
  });
}

async function chooseBudget(usesTaskModel: boolean): Promise<TaskSettings["budget"]> {
  const standard = usesTaskModel ? "enough for about twenty proposals" : "50 evaluator calls";
  const limit = await choose("How much may one run use?", [
    { label: "The standard budget", description: standard, value: undefined },
    { label: "Light", description: "about eight proposals", value: "light" },
    { label: "Heavy", description: "about fifty proposals", value: "heavy" },
    { label: "A number of evaluator calls…", value: "maxCalls" },
    { label: "An amount in US dollars…", value: "maxCost" },
  ] as const satisfies unknown[]);
  if (limit !== "maxCalls" && limit !== "maxCost") return limit;
  const isCalls = limit === "maxCalls";
  const fits = (amount: number): boolean =>
    amount > 0 && (isCalls ? Number.isSafeInteger(amount) : Number.isFinite(amount));
  const answer = await ask(isCalls ? "The most evaluator calls" : "The most US dollars", {
    prompt: "A run stops before it would pass this limit.",
    validateInput: (text) =>
      fits(Number(text)) ? undefined : `Enter a ${isCalls ? "whole number" : "number"} above 0.`,
  });
  return { [limit]: Number(answer) };
}
