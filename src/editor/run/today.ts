import * as vscode from "vscode";
import type { Today } from "../../reports/standingText";
import { standingOf } from "../../tasks/run/standing";
import { folderOf, readInFolder } from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { SettingsDraft } from "../workspace/settingsDraft";
import type { Run } from "./runner";

/** How a run stands in its workspace, unsaved edits of its prompt included. */
export async function todayOf(run: Run, keys: Keys): Promise<Today> {
  if (!run.journal.header.staged) return { isLive: run.isLive };
  const folder = folderOf(vscode.Uri.file(run.journal.folder));
  const { raw } = new SettingsDraft(folder, keys);
  return { standing: await standingOf(run, raw, folder.uri.fsPath, (file) => readInFolder(folder, file)) };
}
