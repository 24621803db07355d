import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { hashOf } from "../hash";
import { replaceFile } from "../replaceFile";
import type { OtherWork } from "./header";
import { JOURNAL_FILE } from "./journal";

/** Beside the journal of a run with a command: a hash of each file of its project. */
export const PROJECT_FILES = "project-files.json";

/** The name of a fresh folder under `.gepa/runs`. Runs sort by age. */
export function newRunFolder(workspace: string, taskName = "run"): string {
  return join(runsFolder(workspace), newName(taskName));
}

/** The same under `.gepa/work`, for paid work that is no run. */
export function newWorkFolder(workspace: string, work: OtherWork): string {
  makeDataFolder(workspace);
  return join(workspace, ".gepa", "work", newName(work));
}

/** Newest first. */
export async function workFolders(workspace: string, work: OtherWork): Promise<string[]> {
  const folders = await journalsIn(join(workspace, ".gepa", "work"));
  return folders.filter((folder) => basename(folder).includes(`-${work}-`));
}

/** `.gepa` keeps itself out of git, but for the splits and the staged results, which a team must share. */
export function makeDataFolder(workspace: string): void {
  const ignoreFile = join(workspace, ".gepa", ".gitignore");
  if (!existsSync(ignoreFile))
    replaceFile(ignoreFile, "*\n!splits/\n!splits/*.json\n!staged/\n!staged/*/\n!staged/*/journal.jsonl\n");
}

/** Newest first. @param taskName leaves out those that can't be this task's */
export async function savedRunFolders(workspace: string, taskName?: string): Promise<string[]> {
  const folders = await journalsIn(runsFolder(workspace));
  return folders.filter(
    (folder) => taskName === undefined || basename(folder).includes(`-${slugOf(taskName)}-`),
  );
}

export function stagedFolder(workspace: string, taskName: string): string {
  return join(workspace, ".gepa", "staged", `${slugOf(taskName.trim())}-${hashOf(taskName).slice(0, 6)}`);
}

export function stagedFolders(workspace: string): Promise<string[]> {
  return journalsIn(join(workspace, ".gepa", "staged"));
}

async function journalsIn(parent: string): Promise<string[]> {
  const names = existsSync(parent) ? await readdir(parent) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(parent, name))
    .filter((folder) => existsSync(join(folder, JOURNAL_FILE)));
}

function runsFolder(workspace: string): string {
  return join(workspace, ".gepa", "runs");
}

function newName(subject: string): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[:T]/g, "-");
  return `${time}-${slugOf(subject)}-${randomBytes(2).toString("hex")}`;
}

function slugOf(taskName: string): string {
  return taskName.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40);
}
