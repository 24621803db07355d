import { Problem } from "../../problem";
import { isPromptfooConfig } from "../../targets/fileKinds";
import type { Place } from "../../targets/place";
import { settingOf, shortNameOf, type Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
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
  const [{ place: first, tasks }, ...others] = items;
  if (others.some(({ resourceUri }) => folderOf(resourceUri).index !== draft.folder.index))
    throw new Problem("input", "A task belongs to one workspace folder. Select prompts of only one.");
  const shared = tasks.filter((task) => others.every((other) => other.tasks.includes(task)));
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
  const chosen = await setUpTask(draft, first, place);
  if (others.length === 0) return chosen;
  const targets = new Map<string, unknown>();
  for (const { place: target } of items)
    targets.set(unusedName(shortNameOf(target), targets), settingOf(target));
  draft.set(["gepa.tasks", chosen.name, "targets"], Object.fromEntries(targets));
  draft.set(["gepa.tasks", chosen.name, "target"], undefined);
  return chosen;
}

async function found(draft: SettingsDraft, target: Target): Promise<Place> {
  return (await TargetFile.open(target.file, [target])).placeOf(
    target,
    await readInFolder(draft.folder, target.file),
  );
}
