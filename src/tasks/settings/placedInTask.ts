import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ModelRole } from "../../models/chatModel";
import { Problem, problemInSetting } from "../../problem";
import { isRecord } from "../../text/json";
import { settingAt, type RawSettings, type SettingPath } from "./readSettings";

/** Runs work for a task, so that a fault of it can be traced to that task's settings. */
export async function forTask<T>(name: string | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Problem) error.about.task ??= name;
    throw error;
  }
}

/** A file that isn't there can't be opened, so the fault is put on the setting that names it. */
export function placedInTask(problem: Problem, settings: RawSettings, folder: string): Problem {
  const { remedy, about } = problem;
  if (remedy?.action !== "openFile" || existsSync(resolve(folder, remedy.file))) return problem;
  const names = (text: string): boolean => text.replace(/(?:#.*|:\d+)$/s, "") === remedy.file;
  const [path] = [
    ...pathsIn(settings["gepa.tasks"], ["gepa.tasks"], names).filter(([, task]) => task === about.task),
    ...pathsIn(settings["gepa.evaluators"], ["gepa.evaluators"], names),
  ];
  return path ? problemInSetting(path, `there is no file ${remedy.file}.`) : problem;
}

function pathsIn(value: unknown, path: SettingPath, isWanted: (text: string) => boolean): SettingPath[] {
  if (typeof value === "string") return isWanted(value) ? [path] : [];
  const entries = Array.isArray(value) ? [...value.entries()] : isRecord(value) ? Object.entries(value) : [];
  return entries.flatMap(([key, inner]) => pathsIn(inner, [...path, key], isWanted));
}

/** The setting from which a task takes the name of one of its models: its critic's, its own, or else everyone's. */
export function modelSettingOf(
  settings: RawSettings,
  role: ModelRole,
  task: string | undefined,
): SettingPath {
  const own = ["gepa.tasks", task ?? ""];
  const used = settingAt(settings, [...own, "evaluator"]);
  const evaluators = role !== "critic" ? [] : isRecord(used) ? Object.keys(used) : [String(used)];
  const places = [...evaluators.map((name) => ["gepa.evaluators", name, "model"]), [...own, `${role}Model`]];
  // A promptfoo project's own model gives way only to the task's.
  const inProject = role === "task" && settingAt(settings, [...own, "promptfoo"]) !== undefined;
  const named = places
    .map((path) => (isRecord(settingAt(settings, path)) ? [...path, "name"] : path))
    .find((path) => inProject || settingAt(settings, path) !== undefined);
  return named ?? [`gepa.${role}Model`];
}
