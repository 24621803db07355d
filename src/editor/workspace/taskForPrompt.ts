import type * as vscode from "vscode";
import { holds, type Span } from "../../targets/anchor";
import { isPromptfooConfig } from "../../targets/fileKinds";
import { isLikeAPrompt } from "../../targets/likely";
import { settingOf, type Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
import { choose } from "../setup/questions";
import { setUpTask, type ChosenTask } from "../setup/setUpTask";
import { nameInFolder, textOfDocument } from "./documents";
import { overlaps, targetsIn, type PlacedTarget } from "./placedTargets";
import type { SettingsDraft } from "./settingsDraft";
import { pointedIn, targetAtCursor } from "./targetAtCursor";

/** The task for what the cursor or the selection points at: the one in the settings, or a new one. */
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

  const pointed = await pointedIn(draft.folder, document, marked);
  const pointsAtPrompt = pointed.near.some(({ text }) => isLikeAPrompt(text));

  // A string is meant by whatever points at it. A plain part is meant by a cursor, or by itself selected.
  const strings = all.filter(({ target, place }) => {
    const span = target.ranges ? marked : (pointed.string ?? marked);
    return place?.isEncoded && span && holds(place, span);
  });
  const touched = parts.filter(({ place }) => overlaps(place, marked ?? place));
  const others = isPart
    ? touched.filter(({ place }) => place?.text.trim() === selected)
    : pointsAtPrompt
      ? touched.filter(({ target }) => target.anchor)
      : wholes.length > 0 || selected
        ? wholes
        : touched;
  const exact = strings.length > 0 ? strings : others;
  const file = nameInFolder(draft.folder, document.uri);
  // In a project's config, only a string that already has a task stands for itself.
  if (isPromptfooConfig(file) && strings.length === 0)
    return (await import("../setup/setUpProject")).taskForProject(draft, file);
  if (exact.length > 0) return oneOf(exact);

  const placed = parts.filter(({ place }) => place);
  if (placed.length > 0 && isWhole(pointed.plain) && pointed.near.length === 0 && !pointed.problem) {
    const chosen = await chooseNearTask(placed, false);
    if (chosen) return { name: chosen.task };
  }

  // Where the whole file has a task, a string in it is only one of two things that may be meant.
  const isInDoubt = pointsAtPrompt && !isPart && wholes.length > 0;
  const target = await targetAtCursor(document, isInDoubt ? { ...pointed, sure: undefined } : pointed);
  const place = (await TargetFile.open(target.file, [target])).placeOf(target, textOfDocument(document));
  const same = all.filter((one) => one.place?.start === place.start && one.place.text === place.text);
  if (same.length > 0) return oneOf(same);

  const movable = parts.filter((one) => !one.place || (target.anchor && touched.includes(one)));
  const moved = movable.length > 0 && !isWhole(target) ? await chooseNearTask(movable, true) : undefined;
  if (!moved) return setUpTask(draft, target, place);
  const { frozen, maxLength } = moved.target;
  draft.set(moved.path, settingOf({ ...target, frozen, maxLength }));
  return { name: moved.task };
}

function isWhole({ name, anchor, literal, ranges }: Target): boolean {
  return (name ?? anchor ?? literal ?? ranges) === undefined;
}

async function oneOf(targets: readonly PlacedTarget[]): Promise<ChosenTask> {
  const choices = [...new Set(targets.map(({ task }) => task))].map((name) => ({ label: name, value: name }));
  const [first, second] = choices;
  return { name: first && !second ? first.value : await choose("Which task?", choices) };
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
    { label: "A new task", description: hasPart ? "for this text" : "for this file", value: undefined },
  ]);
}
