import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { JOURNAL_FILE } from "./journal";

/** A fresh folder under `.gepa/runs`, named so that runs sort by age. */
export async function newRunFolder(workspace: string, taskName = "run"): Promise<string> {
  makeDataFolder(workspace);
  await mkdir(runsFolder(workspace), { recursive: true });
  const time = new Date().toISOString().slice(0, 19).replace(/[:T]/g, "-");
  return join(runsFolder(workspace), `${time}-${slugOf(taskName)}-${randomBytes(2).toString("hex")}`);
}

/** `.gepa` keeps itself out of git, but for the splits, which a team must share. */
export function makeDataFolder(workspace: string): void {
  mkdirSync(join(workspace, ".gepa"), { recursive: true });
  const ignoreFile = join(workspace, ".gepa", ".gitignore");
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "*\n!splits/\n!splits/*.json\n");
}

/** Newest first. @param taskName leaves out those that can't be this task's */
export async function savedRunFolders(workspace: string, taskName?: string): Promise<string[]> {
  const names = existsSync(runsFolder(workspace)) ? await readdir(runsFolder(workspace)) : [];
  return names
    .filter((name) => taskName === undefined || name.includes(`-${slugOf(taskName)}-`))
    .sort()
    .reverse()
    .map((name) => join(runsFolder(workspace), name))
    .filter((folder) => existsSync(join(folder, JOURNAL_FILE)));
}

function runsFolder(workspace: string): string {
  return join(workspace, ".gepa", "runs");
}

function slugOf(taskName: string): string {
  return taskName.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40);
}
