import { Problem } from "../../problem";
import { isPromptfooConfig } from "../../targets/fileKinds";
import type { Place } from "../../targets/place";
import { settingOf, shortNameOf, type Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
import { entriesOf, readTargets } from "../../tasks/settings/readSettings";
import { unusedName } from "../../text/unusedName";
import { choose } from "../setup/questions";
import { setUpTask, type ChosenTask } from "../setup/setUpTask";
import type { PromptItem } from "../views/promptsView";
import { folderOf, readInFolder } from "./documents";
import type { SettingsDraft } from "./settingsDraft";

/** The task for prompts that were picked in the Prompts view: one that has them all, or a new one for them together. */
export async function taskForItems(
  draft: SettingsDraft,
  items: readonly [PromptItem, ...PromptItem[]],
): Promise<ChosenTask> {
  const [{ place: first }, ...others] = items;
  if (others.some(({ resourceUri }) => folderOf(resourceUri).index !== draft.folder.index))
    throw new Problem("input", "A task belongs to one workspace folder. Select prompts of only one.");
  // A task may have been saved since the view was drawn.
  const configured = readTargets(draft.raw);
  const [tasks = [], ...ofOthers] = items.map(({ place, tasks }) => [
    ...tasks,
    ...configured.flatMap(({ task, target }) => (settingKey(target) === settingKey(place) ? task : [])),
  ]);
  const shared = [...new Set(tasks)].filter((task) => ofOthers.every((other) => other.includes(task)));
  const [only, second] = shared;
  if (only !== undefined)
    return {
      name:
        second === undefined
          ? only
          : await choose(
              "Which task?",
              shared.map((name) => ({ label: name, value: name })),
            ),
    };
  if (isPromptfooConfig(first.file) && others.length === 0)
    return (await import("../setup/setUpProject")).taskForProject(draft, first.file);

  const place = await found(draft, first);
  // A prompt that is lost is better told of before the questions than after them.
  for (const other of others) await found(draft, other.place);
  const known = entriesOf(draft.raw, "gepa.tasks");
  const chosen = await setUpTask(draft, first, place);
  // Set-up may find that a faulty task was meant, whose targets are the user's to mend.
  if (others.length === 0 || known.has(chosen.name)) return chosen;
  const targets = new Map<string, unknown>();
  for (const { place: target } of items)
    targets.set(unusedName(shortNameOf(target), targets), settingOf(target));
  draft.set(["gepa.tasks", chosen.name, "targets"], Object.fromEntries(targets));
  draft.set(["gepa.tasks", chosen.name, "target"], undefined);
  return chosen;
}

function settingKey(target: Target): string {
  return JSON.stringify(settingOf(target));
}

async function found(draft: SettingsDraft, target: Target): Promise<Place> {
  return (await TargetFile.open(target.file, [target])).placeOf(
    target,
    await readInFolder(draft.folder, target.file),
  );
}
