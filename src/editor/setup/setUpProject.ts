import { basename, dirname } from "node:path/posix";
import { loadRows } from "../../datasets/loadRows";
import { unsupportedIn } from "../../datasets/promptfoo";
import { Problem } from "../../problem";
import { settingOf, shortNameOf } from "../../targets/target";
import { Seed } from "../../tasks/build/seed";
import { heldPrompt } from "../../tasks/promptfoo/heldPrompt";
import { chosenAmong, Project, type Alternative } from "../../tasks/promptfoo/project";
import { promptsOf, targetOfPrompt } from "../../tasks/promptfoo/prompts";
import { providersOf } from "../../tasks/promptfoo/providers";
import { entriesOf, readTask } from "../../tasks/settings/readSettings";
import type { TaskSettings } from "../../tasks/settings/schema";
import { unusedName } from "../../text/unusedName";
import { lensText } from "../views/lens";
import { readInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { chooseMissingModels } from "./changeModels";
import { addEvaluator } from "./chooseEvaluator";
import { choose } from "./questions";
import { chooseBudget, type ChosenTask } from "./setUpTask";

type Choices = NonNullable<TaskSettings["promptfoo"]>;

/** The task for one prompt and one provider of a promptfoo project: the one in the settings, or a new one. */
export async function taskForProject(draft: SettingsDraft, config: string): Promise<ChosenTask> {
  const folder = draft.folder.uri.fsPath;
  const project = await Project.open(folder, config);
  const prompts = await promptsOf(project);
  const wanted = await chosenName("Which prompt?", prompts);
  const prompt = chosenAmong(prompts, wanted, "prompt", project);
  const target = targetOfPrompt(prompt);
  const provider = await chosenName("Which provider?", await providersOf(project));
  const promptfoo = { config, prompt: wanted, provider };
  for (const name of entriesOf(draft.raw, "gepa.tasks").keys())
    if ((await promptOfTask(draft, name, project, promptfoo)) === prompt.name) return { name };

  const unsupported = [...unsupportedIn((await loadRows(folder, config)).rows).keys()];
  if (unsupported.length > 0)
    await choose("Some assertions are not supported", [
      { label: "Score without them", detail: lensText(unsupported.join(", ")), value: true },
    ]);
  const withoutAssertions = unsupported.length > 0 ? { withoutAssertions: unsupported } : {};
  const home = config.includes("/") ? basename(dirname(config)).replaceAll(".", "-") : "promptfoo";
  const name = unusedName(
    target.file === config ? home : shortNameOf({ file: target.file }),
    entriesOf(draft.raw, "gepa.tasks"),
  );
  const task: TaskSettings = {
    target: settingOf(target),
    promptfoo,
    dataset: config,
    evaluator: addEvaluator(draft, "assertions", { type: "checks", ...withoutAssertions }),
  };
  draft.set(["gepa.tasks", name], task);
  await chooseMissingModels(draft, readTask(draft.raw, name, process.env), true);
  const budget = await chooseBudget(true);
  if (budget) draft.set(["gepa.tasks", name, "budget"], budget);
  return { name };
}

async function chosenName(question: string, all: readonly Alternative[]): Promise<string | undefined> {
  const choices = all.map(({ name, summary }) => ({
    label: lensText(name),
    description: summary === name ? undefined : lensText(summary),
    value: name,
  }));
  return all.length > 1 ? choose(question, choices, "promptfoo compares these. A run takes one") : undefined;
}

/** Undefined if the task is for another project or provider, or is faulty. */
async function promptOfTask(
  draft: SettingsDraft,
  name: string,
  project: Project,
  { config, provider }: Choices,
): Promise<string | undefined> {
  try {
    const { promptfoo, targets } = readTask(draft.raw, name, process.env);
    if (promptfoo?.config !== config || promptfoo.provider !== provider) return undefined;
    const seed = await Seed.load(targets, (file) => readInFolder(draft.folder, file));
    return (await heldPrompt(project, seed, draft.folder.uri.fsPath, promptfoo.prompt)).prompt.name;
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
