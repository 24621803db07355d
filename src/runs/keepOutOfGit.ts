import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "../paths";
import { messageOf, Problem } from "../problem";
import { replaceFile } from "../replaceFile";
import { JOURNAL_FILE } from "./journal";
import { LOCK_FILE } from "./lock";
import { makeDataFolder, PROJECT_FILES } from "./runFolders";

export const IGNORE_FILE = ".gitignore";
/** All that a run keeps in its folder. */
export const RUN_FILES = [JOURNAL_FILE, LOCK_FILE, PROJECT_FILES];

/** A journal holds rows. A folder that the user named may hold their files too, so only ours are ignored. */
export function keepOutOfGit(workspace: string, runFolder: string): void {
  if (isInside(join(workspace, ".gepa"), resolve(runFolder))) {
    makeDataFolder(workspace);
    return;
  }
  const file = join(runFolder, IGNORE_FILE);
  try {
    const own = existsSync(file) ? readFileSync(file) : Buffer.from(`/${IGNORE_FILE}`);
    const lines = own.toString().split(/\r?\n/);
    const rules = RUN_FILES.flatMap((name) => (lines.includes(`/${name}`) ? [] : `/${name}\n`)).join("");
    if (rules === "") return;
    replaceFile(file, Buffer.concat([own, Buffer.from(`${own.at(-1) === 0x0a ? "" : "\n"}${rules}`)]));
  } catch (error) {
    throw new Problem("input", `A run can't be saved in ${runFolder}: ${messageOf(error)}`);
  }
}
