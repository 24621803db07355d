import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "../paths";
import { messageOf, Problem } from "../problem";
import { replaceFile } from "../replaceFile";
import { JOURNAL_FILE } from "./journal";
import { LOCK_FILE } from "./lock";
import { makeDataFolder } from "./runFolders";

export const IGNORE_FILE = ".gitignore";

/** A journal holds rows. A folder that the user named may hold their files too, so only ours are ignored. */
export function keepOutOfGit(workspace: string, runFolder: string): void {
  if (isInside(join(workspace, ".gepa"), resolve(runFolder))) {
    makeDataFolder(workspace);
    return;
  }
  const file = join(runFolder, IGNORE_FILE);
  const rules = `/${JOURNAL_FILE}\n/${LOCK_FILE}\n`;
  try {
    const own = existsSync(file) ? readFileSync(file) : Buffer.from(`/${IGNORE_FILE}`);
    if (own.includes(`/${JOURNAL_FILE}`)) return;
    replaceFile(file, Buffer.concat([own, Buffer.from(`${own.at(-1) === 0x0a ? "" : "\n"}${rules}`)]));
  } catch (error) {
    throw new Problem("input", `A run can't be saved in ${runFolder}: ${messageOf(error)}`);
  }
}
