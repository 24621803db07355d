import { UnlabelledRows } from "../../datasets/rowProblems";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import { loadTask, type LoadedTask } from "../../tasks/build/loadTask";
import { Seed } from "../../tasks/build/seed";
import { withProjectModel } from "../../tasks/promptfoo/projectModel";
import { forTask } from "../../tasks/settings/placedInTask";
import { readTask, type Task } from "../../tasks/settings/readSettings";
import type { Surroundings } from "../../tasks/surroundings";
import type { Services } from "../services";
import { chooseMissingModels } from "../setup/changeModels";
import { offerToSkip } from "../setup/chooseRows";
import { interviewing } from "../setup/interviewing";
import { ask, askObjective } from "../setup/questions";
import { readToScore } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { surroundingsOf } from "./surroundings";

export interface ReadyTask {
  task: Task;
  seed: Seed;
  surroundings: Surroundings;
}

/** Asks for whatever a task still lacks, and then builds something from it. The answers are saved if that works. */
export function withReadyTask<T>(
  draft: SettingsDraft,
  name: string,
  services: Pick<Services, "approvals" | "problems">,
  build: (ready: ReadyTask) => Promise<T>,
  reflects = true,
): Promise<T> {
  return interviewing(draft, draft.folder.uri, services, () =>
    forTask(name, () => askAndBuild(draft, name, services, build, reflects)),
  );
}

async function askAndBuild<T>(
  draft: SettingsDraft,
  name: string,
  { approvals }: Pick<Services, "approvals">,
  build: (ready: ReadyTask) => Promise<T>,
  reflects: boolean,
): Promise<T> {
  const current = (): Task => readTask(draft.raw, name, process.env);
  const seed = await Seed.load(current().targets, (file) => readToScore(draft.folder, file));
  if (reflects && emptyIn(seed.texts).length > 0 && current().objective === undefined)
    draft.set(["gepa.tasks", name, "objective"], await askObjective(true));
  await chooseMissingModels(draft, current(), reflects);
  for (const subject of draft.typed) await approvals.grant(draft.folder, subject);
  await approvals.require(current(), draft.folder);

  for (;;) {
    try {
      const surroundings = { ...surroundingsOf(draft), approve: approvals.askerFor(draft.folder) };
      const built = await build(
        await withProjectModel({ task: current(), seed, surroundings }, () => draft.providers),
      );
      await draft.save();
      return built;
    } catch (error) {
      if (error instanceof UnlabelledRows) await offerToSkip(draft, name, error);
      else if (error instanceof Problem && error.remedy?.action === "setVariable") {
        const variable = error.remedy;
        const value = await ask(`What fills ${variable.written ?? `{{${variable.name}}}`}?`, {
          prompt: `No column is named ${variable.name}, so every row gets this value.`,
        });
        draft.set(["gepa.tasks", name, "variables", variable.name], value);
      } else throw error;
    }
  }
}

/** For scoring the present text, which needs no reflection model. */
export function loadReadyTask(draft: SettingsDraft, name: string, services: Services): Promise<LoadedTask> {
  const load = ({ task, seed, surroundings }: ReadyTask): Promise<LoadedTask> =>
    loadTask(task, seed, surroundings);
  return withReadyTask(draft, name, services, load, false);
}
