import { resolve } from "node:path";
import { isInside } from "../../paths";
import { Problem } from "../../problem";
import { bestCandidate } from "../../record/verdict";
import { isTakenUp } from "../../review/takenUp";
import type { SavedRun } from "../../runs/journal";
import { Seed } from "../build/seed";
import { nameOfModel } from "../settings/modelSettings";
import { defaultModels, entriesOf, readTask, type RawSettings } from "../settings/readSettings";
import { changedInputOf } from "./changedInputs";
import { hasOtherSeed } from "./resumeRun";

/** What has become of a staged result. */
export type Standing = { status: "waiting" | "accepted" } | { status: "stale"; cause: string };

/** @param read gives a file's text, with `\n` for every line ending */
export async function standingOf(
  run: SavedRun,
  settings: RawSettings,
  folder: string,
  read: (file: string) => Promise<string>,
): Promise<Standing> {
  const [{ header }, { state }] = [run.journal, run];
  try {
    const isNamed = header.task !== undefined && entriesOf(settings, "gepa.tasks").has(header.task);
    const task = isNamed ? readTask(settings, header.task ?? "", process.env) : undefined;
    const targets = task?.targets ?? header.targets;
    if (Object.values(targets).some(({ file }) => !isInside(folder, resolve(folder, file))))
      return { status: "stale", cause: "its prompt is outside the workspace" };
    const today = await Seed.load(targets, read).catch((error: unknown) => {
      throw error instanceof Problem ? new Problem("input", "its prompt can't be found") : error;
    });
    if (isTakenUp(state, bestCandidate(state)?.components ?? {}, today.texts)) return { status: "accepted" };
    if (hasOtherSeed(state, today)) return { status: "stale", cause: "its prompt has changed" };

    const { taskModel } = task ?? defaultModels(settings, process.env);
    const name = nameOfModel(taskModel);
    // With --base-url, a name has no provider before it.
    const isSame =
      name === header.taskModel ||
      name === state.setup?.move?.to ||
      (header.endpoint && name?.endsWith(`/${header.taskModel ?? ""}`));
    if (name !== undefined && header.taskModel !== undefined && !isSame)
      return {
        status: "stale",
        cause: `it was made for ${header.taskModel}, and the task model is now ${name}`,
      };
    // A fault in a dataset may quote a row, and the cause goes into reports.
    const cause = await changedInputOf(run, task, folder).catch((error: unknown) => {
      throw error instanceof Problem ? new Problem("input", "its rows can't be read") : error;
    });
    return cause === undefined ? { status: "waiting" } : { status: "stale", cause };
  } catch (error) {
    if (error instanceof Problem) return { status: "stale", cause: error.message };
    throw error;
  }
}
