import * as vscode from "vscode";
import { savedRunFolders } from "../../runs/runFolders";
import { isPromptFile, isPromptfooConfig } from "../../targets/fileKinds";
import { lineStartsOf } from "../../targets/place";
import { lineAt } from "../../text/lines";
import type { RunLibrary, RunSummary } from "../run/runLibrary";
import { folderOf, textOfDocument } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { targetsIn, type PlacedTarget } from "../workspace/placedTargets";
import { SettingsDraft } from "../workspace/settingsDraft";
import { lensAt, lensText } from "./lens";

const OPTIMIZE = "$(sparkle) Optimize";

/** Above each configured target and on prompt files: Optimize, the last result, and frozen lines. */
export class TargetLenses {
  constructor(
    private readonly keys: Keys,
    private readonly library: RunLibrary,
  ) {}

  async of(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { uri } = document;
    const draft = new SettingsDraft(folderOf(uri), this.keys);
    const targets = await targetsIn(draft, document);
    if (targets.length === 0)
      return isPromptFile(uri.path) || isPromptfooConfig(uri.path)
        ? [lensAt(0, OPTIMIZE, "gepa.optimize", [uri, null])]
        : [];

    const source = textOfDocument(document);
    const lenses: vscode.CodeLens[] = [];
    for (const placed of targets) {
      const { task, place } = placed;
      if (!place) continue;
      const line = lineAt(source, place.start);
      const isShared = targets.some((other) => other.task !== task && other.place?.start === place.start);
      const last = await lastRunOf(this.library, draft.folder.uri.fsPath, task);
      lenses.push(
        lensAt(
          line,
          isShared ? `${OPTIMIZE} (${lensText(task)})` : OPTIMIZE,
          "gepa.optimize",
          [uri, task],
          `Run the task ${task}`,
        ),
        lensAt(
          line,
          isShared ? `Compare with… (${lensText(task)})` : "Compare with…",
          "gepa.compare",
          [uri, task],
          "Is your edit better?",
        ),
        ...(last
          ? [lensAt(line, `Last run: ${last.short}`, "gepa.openRun", [last.folder], last.sentence)]
          : []),
        ...frozenLenses(uri, source, placed),
      );
    }
    return lenses;
  }
}

export async function lastRunOf(
  library: RunLibrary,
  workspace: string,
  task: string,
): Promise<RunSummary | undefined> {
  for (const folder of await savedRunFolders(workspace, task)) {
    const run = await library.summaryOf(folder);
    if (run.header?.task === task && run.phase !== "running" && !run.mix) return run;
  }
  return undefined;
}

function frozenLenses(uri: vscode.Uri, source: string, { target, place }: PlacedTarget): vscode.CodeLens[] {
  if (!place || !target.frozen) return [];
  const starts = lineStartsOf(source, place);
  return target.frozen.map((lines) => {
    const at = `\n${place.text}\n`.indexOf(`\n${lines}\n`);
    const line = lineAt(source, at < 0 ? place.start : (starts[lineAt(place.text, at)] ?? place.start));
    const count = lines.split("\n").length;
    const title =
      at < 0
        ? "$(warning) Frozen lines are missing"
        : `$(lock) ${count === 1 ? "Frozen" : `${count} lines frozen`}`;
    return lensAt(line, `${title}: unfreeze`, "gepa.unfreeze", [uri, lines], lines);
  });
}
