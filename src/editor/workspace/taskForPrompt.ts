import type * as vscode from "vscode";
import type { Span } from "../../targets/anchor";
import { settingOf, type Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
import { choose } from "../setup/questions";
import { setUpTask, type ChosenTask } from "../setup/setUpTask";
import { textOfDocument } from "./documents";
import { overlaps, targetsIn, type PlacedTarget } from "./placedTargets";
import type { SettingsDraft } from "./settingsDraft";
import { targetAtCursor } from "./targetAtCursor";

/** The task for the cursor or the selection, else for the whole file: the one in the settings, or a new one. */
export async function taskForPrompt(
  draft: SettingsDraft,
  document: vscode.TextDocument,
  marked: Span | undefined,
): Promise<ChosenTask> {
  const text = textOfDocument(document);
  const selected = marked ? text.slice(marked.start, marked.end).trim() : "";
  const isPart = selected !== "" && selected !== text.trim();
  const all = await targetsIn(draft, document);
  const parts = all.filter(({ target }) => !isWhole(target));
  const wholes = all.filter(({ target }) => isWhole(target));

  // A string is meant by any cursor or selection inside it. A plain part is meant by a cursor, or by itself selected.
  const strings = all.filter(
    ({ place }) => place?.isEncoded && marked && place.start <= marked.start && marked.end <= place.end,
  );
  const touched = parts.filter(({ place }) => overlaps(place, marked ?? place));
  const others = isPart
    ? touched.filter(({ place }) => place?.text.trim() === selected)
    : wholes.length > 0 || selected
      ? wholes
      : touched;
  const exact = namesOf(strings.length > 0 ? strings : others);
  if (exact[0] !== undefined) {
    const choices = exact.map((name) => ({ label: name, value: name }));
    return { name: exact.length === 1 ? exact[0] : await choose("Which task?", choices) };
  }

  const target = await targetAtCursor(draft.folder, document, marked);
  const near = isWhole(target)
    ? parts.filter(({ place }) => place)
    : parts.filter((one) => !one.place || (target.anchor && touched.includes(one)));
  const chosen = near.length > 0 ? await chooseNearTask(near, !isWhole(target)) : undefined;
  if (chosen && !isWhole(target)) {
    const { frozen, maxLength } = chosen.target;
    draft.set(chosen.path, settingOf({ ...target, frozen, maxLength }));
  }
  if (chosen) return { name: chosen.task };
  const place = (await TargetFile.open(target.file, [target])).placeOf(target, textOfDocument(document));
  return setUpTask(draft, target, place);
}

function isWhole({ name, anchor, literal, ranges }: Target): boolean {
  return (name ?? anchor ?? literal ?? ranges) === undefined;
}

function namesOf(targets: readonly PlacedTarget[]): string[] {
  return [...new Set(targets.map(({ task }) => task))];
}

function chooseNearTask(
  targets: readonly PlacedTarget[],
  hasPart: boolean,
): Promise<PlacedTarget | undefined> {
  const description = hasPart ? "move it here" : "for a part of this file";
  const distinct = hasPart
    ? targets
    : targets.filter((one) => targets.find(({ task }) => task === one.task) === one);
  return choose<PlacedTarget | undefined>("Which task?", [
    ...distinct.map((one) => ({
      label: one.task,
      description,
      detail: one.target.name ?? (one.target.anchor ?? one.target.literal)?.starts,
      value: one,
    })),
    { label: "A new task", description: hasPart ? "for this text" : "for the whole file", value: undefined },
  ]);
}
