import type * as vscode from "vscode";
import { anchorAt, locate, type Span } from "../targets/anchor";
import type { Target } from "../targets/target";
import { readTargets } from "../tasks/readSettings";
import type { SettingsDraft } from "./settingsDraft";
import { choose } from "./setup/questions";
import { setUpTask, type ChosenTask } from "./setup/setUpTask";
import { nameInFolder, spanOfRange, textOfDocument, uriInFolder } from "./workspace";

interface PlacedTask {
  name: string;
  target: Target;
  /** Undefined if its anchor is lost or ambiguous. */
  span: Span | undefined;
}

/** The task for the selection, else for the whole file: the one in the settings, or a new one. */
export async function taskForPrompt(
  draft: SettingsDraft,
  document: vscode.TextDocument,
  selection: vscode.Range | undefined,
): Promise<ChosenTask> {
  const text = textOfDocument(document);
  const file = nameInFolder(draft.folder, document.uri);
  const marked = selection && spanOfRange(document, selection);
  const selected = marked && text.slice(marked.start, marked.end).trim();
  const span = marked && selected && selected !== text.trim() ? marked : undefined;
  const target: Target = span ? { file, anchor: anchorAt(text, span) } : { file };

  const tasks = tasksIn(draft, document, text);
  const parts = tasks.filter((task) => task.target.anchor);
  const wholes = tasks.filter((task) => !task.target.anchor);
  const sameText = (task: PlacedTask): boolean =>
    overlaps(task.span, span) && text.slice(task.span?.start, task.span?.end).trim() === selected;
  // With no selection, a cursor inside a part that has a task means that part, unless the whole file has one too.
  const exact = span
    ? parts.filter(sameText)
    : wholes.length || selected
      ? wholes
      : parts.filter((task) => overlaps(task.span, marked));
  if (exact.length > 0) {
    const [only, second] = exact;
    return {
      name:
        only && !second
          ? only.name
          : await choose(
              "Which task?",
              exact.map(({ name }) => ({ label: name, value: name })),
            ),
      approved: false,
    };
  }

  const near = parts.filter((task) => (span ? !task.span || overlaps(task.span, span) : task.span));
  const name = near.length > 0 ? await chooseNearTask(near, span !== undefined) : undefined;
  if (name === undefined) return setUpTask(draft, target, text.trim() === "");
  if (span) draft.set(["gepa.tasks", name, "target"], target);
  return { name, approved: false };
}

function tasksIn(draft: SettingsDraft, document: vscode.TextDocument, text: string): PlacedTask[] {
  return readTargets(draft.raw)
    .filter(([, { file }]) => uriInFolder(draft.folder, file).fsPath === document.uri.fsPath)
    .map(([name, target]) => {
      const found = target.anchor && locate(text, target.anchor);
      return { name, target, span: typeof found === "object" ? found : undefined };
    });
}

function chooseNearTask(tasks: readonly PlacedTask[], hasSelection: boolean): Promise<string | undefined> {
  const description = hasSelection ? "move it to this selection" : "for a part of this file";
  return choose<string | undefined>("Which task?", [
    ...tasks.map(({ name, target }) => ({
      label: name,
      description,
      detail: target.anchor?.starts,
      value: name,
    })),
    {
      label: "A new task",
      description: hasSelection ? "for this selection" : "for the whole file",
      value: undefined,
    },
  ]);
}

function overlaps(one: Span | undefined, other: Span | undefined): boolean {
  return one !== undefined && other !== undefined && one.start <= other.end && other.start <= one.end;
}
