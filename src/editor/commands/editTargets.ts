import * as vscode from "vscode";
import { Problem } from "../../problem";
import { lineStartsOf } from "../../targets/place";
import { promptAt } from "../../targets/promptAt";
import { labelOf, settingOf, shortNameOf, type Target } from "../../targets/target";
import { otherComponentAt } from "../../targets/targetAt";
import { TargetFile } from "../../targets/targetFile";
import { readTargets } from "../../tasks/settings/readSettings";
import { unusedName } from "../../text/unusedName";
import { choose } from "../setup/questions";
import { documentFor, folderOf, nameInFolder, selectionIn, textOfDocument } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { overlaps, targetsIn, type PlacedTarget } from "../workspace/placedTargets";
import { SettingsDraft } from "../workspace/settingsDraft";
import { targetAtCursor } from "../workspace/targetAtCursor";
import { taskForPrompt } from "../workspace/taskForPrompt";

/** "Add to task": makes what is at the cursor one more component of a task. @param picked a prompt of the Prompts view */
export async function addToTask(uri: vscode.Uri | undefined, keys: Keys, picked?: Target): Promise<void> {
  const document = await documentFor(uri);
  const draft = new SettingsDraft(folderOf(document.uri), keys);
  const configured = readTargets(draft.raw);
  if (configured.length === 0)
    throw new Problem("input", "There is no task yet. Right-click a prompt and choose Optimize this prompt.");

  const [source, span] = [textOfDocument(document), selectionIn(document)];
  const reader = await TargetFile.open(nameInFolder(draft.folder, document.uri));
  const other = picked ? undefined : otherComponentAt(reader, source, span?.start ?? 0);
  const target =
    picked ?? (other?.ranges ? other : await targetAtCursor(document, promptAt(reader, source, span), other));
  const ofTask = (name: string): typeof configured => configured.filter(({ task }) => task === name);
  const choices = [...new Set(configured.map(({ task }) => task))].map((name) => ({
    label: name,
    description: ofTask(name)
      .map((one) => labelOf(one.target))
      .join(", "),
    value: name,
  }));
  const task = await choose(
    `Add ${target.ranges ? Object.keys(target.ranges).join(" and ") : labelOf(target)} to which task?`,
    choices,
  );

  const { start, end } = reader.placeOf(target, source);
  const twin = (await targetsIn(draft, document)).find(
    (one) => one.task === task && one.place && one.place.start < end && start < one.place.end,
  );
  if (twin) throw new Problem("input", `The task ${task} already has this text, in ${labelOf(twin.target)}.`);

  const names = new Set(ofTask(task).map(({ component }) => component));
  const only = ofTask(task).find(({ path }) => path.at(-2) !== "targets" || path.length === 3);
  if (only) {
    names.clear();
    names.add(shortNameOf(only.target));
    draft.set(["gepa.tasks", task, "targets"], { [shortNameOf(only.target)]: settingOf(only.target) });
    draft.set(only.path, undefined);
  }
  const name = unusedName(shortNameOf(target), names);
  draft.set(["gepa.tasks", task, "targets", name], settingOf(target));
  await draft.save();
  void vscode.window.showInformationMessage(
    `The task ${task} now optimizes ${[...names, name].join(", ")} together.`,
  );
}

/** "Freeze these lines": keeps the selected lines of a prompt out of every proposal. */
export async function freezeLines(uri: vscode.Uri | undefined, keys: Keys): Promise<void> {
  const document = await documentFor(uri);
  const draft = new SettingsDraft(folderOf(document.uri), keys);
  const [source, span] = [textOfDocument(document), selectionIn(document)];
  if (!span) throw new Problem("input", "Select the lines to freeze first.");
  const holders = async (): Promise<PlacedTarget[]> =>
    (await targetsIn(draft, document)).filter(({ place, target }) => overlaps(place, span) && !target.ranges);
  // The task is for the whole prompt that the lines are in, and not for them alone.
  const inside = span.start + Math.max(0, source.slice(span.start, span.end).search(/\S/));
  if ((await holders()).length === 0) await taskForPrompt(draft, document, { start: inside, end: inside });
  const frozenIn = await holders();
  if (frozenIn.length === 0)
    throw new Problem("input", "These lines are not in that prompt. Select lines of its text to freeze.");

  for (const { target, place, path, isExpanded } of frozenIn) {
    if (isExpanded)
      throw new Problem(
        "input",
        "Lines can't be frozen through a name that ends in *. List its strings in the task's targets.",
        { action: "editSetting", path },
      );
    const starts = place ? lineStartsOf(source, place) : [];
    // An encoded line is placed by its first word, and the selection may start ahead of that.
    const first = source.slice(span.start, span.end).search(/[\p{L}\p{N}]/u);
    const from = span.start + (place?.isEncoded ? Math.max(0, first) : 0);
    const lines = (place?.text.split("\n") ?? [])
      .filter(
        (_, at) => (starts[at] ?? 0) < Math.max(span.end, from + 1) && from < (starts[at + 1] ?? Infinity),
      )
      .join("\n")
      .replace(/^\s*\n|\n\s*$/g, "");
    if (lines.trim() === "") throw new Problem("input", "There is no text on these lines to freeze.");
    draft.set(path, settingOf({ ...target, frozen: [...new Set([...(target.frozen ?? []), lines])] }));
  }
  await draft.save();
}

/** @param lines those to unfreeze. Without them, the user is asked which. */
export async function unfreezeLines(
  uri: vscode.Uri | undefined,
  lines: string | undefined,
  keys: Keys,
): Promise<void> {
  const document = await documentFor(uri);
  const draft = new SettingsDraft(folderOf(document.uri), keys);
  const holders = (await targetsIn(draft, document)).filter(
    ({ target, isExpanded }) => target.frozen && !isExpanded,
  );
  const choices = [...new Set(holders.flatMap(({ target }) => target.frozen ?? []))].map((text) => ({
    label: text,
    value: text,
  }));
  if (choices.length === 0) throw new Problem("input", "This file has no frozen lines.");
  const chosen = lines ?? (await choose("Unfreeze which lines?", choices));
  for (const { target, path } of holders) {
    const frozen = target.frozen?.filter((text) => text !== chosen);
    draft.set(path, settingOf({ ...target, frozen: frozen?.length ? frozen : undefined }));
  }
  await draft.save();
}
