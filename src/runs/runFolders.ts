import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { JOURNAL_FILE } from "./journal";

/** A fresh folder under `.gepa/runs`, named so that runs sort by age. */
export async function newRunFolder(workspace: string, taskName = "run"): Promise<string> {
  await mkdir(runsFolder(workspace), { recursive: true });
  const ignoreFile = join(workspace, ".gepa", ".gitignore");
  if (!existsSync(ignoreFile)) await writeFile(ignoreFile, "*\n");
  const time = new Date().toISOString().slice(0, 19).replace(/[:T]/g, "-");
  const name = taskName.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40);
  return join(runsFolder(workspace), `${time}-${name}-${randomBytes(2).toString("hex")}`);
}

/** Newest first. */
export async function savedRunFolders(workspace: string): Promise<string[]> {
  const names = existsSync(runsFolder(workspace)) ? await readdir(runsFolder(workspace)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(runsFolder(workspace), name))
    .filter((folder) => existsSync(join(folder, JOURNAL_FILE)));
}

function runsFolder(workspace: string): string {
  return join(workspace, ".gepa", "runs");
}
