import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { hashOf } from "../hash";
import { isInside } from "../paths";
import { messageOf, Problem, problemInFile } from "../problem";
import { copyBeside, prepareReplacement, replaceFile } from "../replaceFile";
import { parsedJson } from "../text/json";
import { isLocked, lockRun } from "./lock";
import { makeDataFolder } from "./runFolders";

export interface FileChange {
  /** Relative to the workspace. */
  file: string;
  before: Buffer;
  after: Buffer;
}

/** `before` is the file itself, `after` a hash, and `tag` names the new copy. */
const undoSchema = z.array(
  z.object({ file: z.string(), before: z.base64(), after: z.string(), tag: z.hex() }),
);
type Undo = z.infer<typeof undoSchema>;

/** Replaces every file or none. The way back is on the disk first, so that `settleApply` can take it after a kill. */
export function replaceAll(workspace: string, changes: readonly FileChange[]): void {
  if (changes.length === 0) return;
  const folder = folderIn(workspace);
  if (isLocked(folder)) throw new Problem("input", "Another apply is going on in this folder.");
  const tagged = changes.map((change) => ({ ...change, tag: randomBytes(6).toString("hex") }));
  const undo = tagged.map(({ file, before, after, tag }) => ({
    file,
    before: before.toString("base64"),
    after: hashOfBytes(after),
    tag,
  }));
  let unlock: (() => void) | undefined;
  let fault: Problem | undefined;
  try {
    makeDataFolder(workspace);
    mkdirSync(folder, { recursive: true });
    unlock = lockRun(folder);
    replaceFile(undoFileIn(workspace), JSON.stringify(undo), 0o600);
    const ready = tagged.map(({ file, after, tag }) =>
      prepareReplacement(resolve(workspace, file), after, undefined, tag),
    );
    for (const { file, before } of changes)
      if (!before.equals(readFileSync(resolve(workspace, file))))
        throw new Error(`${file} has just changed.`);
    for (const replacement of ready) replacement.commit();
  } catch (error) {
    // If this throws too, the way back stays for the next command.
    putBack(workspace, undo);
    fault = new Problem("system", `${messageOf(error)} No file was changed.`);
  } finally {
    unlock?.();
  }
  if (unlock) rmSync(folder, { recursive: true, force: true });
  if (fault) throw fault;
}

/** Undoes an apply that was killed halfway. Returns what to tell the user, if there was one. */
export function settleApply(workspace: string): string | undefined {
  const [folder, undoFile] = [folderIn(workspace), undoFileIn(workspace)];
  if (!existsSync(undoFile) || isLocked(folder)) return undefined;
  const all = undoSchema.safeParse(parsedJson(readFileSync(undoFile, "utf8"))).data;
  if (!all) throw problemInFile(undoFile, undefined, "this record of an apply is damaged. Delete it.");
  // The record may have come with a clone, so it reaches only what a clone holds anyway.
  const undo = all.filter(({ file }) => {
    const path = resolve(workspace, file);
    return isInside(workspace, path) && !isInside(join(workspace, ".git"), path);
  });
  const isWhole = undo.every(({ file, after }) => hashOfFile(resolve(workspace, file)) === after);
  const edited = isWhole ? [] : putBack(workspace, undo);
  rmSync(folder, { recursive: true, force: true });
  if (isWhole) return undefined;
  const but =
    edited.length > 0 ? ` These were edited since, and are left as they are: ${edited.join(", ")}.` : "";
  return `An apply was cut short, and has been undone.${but}`;
}

/** Returns the files that hold neither their old content nor their new. */
function putBack(workspace: string, undo: Undo): string[] {
  // The copies go first, which makes room on a full disk.
  for (const { file, tag } of undo) rmSync(copyBeside(resolve(workspace, file), tag), { force: true });
  return undo.flatMap(({ file, before, after, tag }) => {
    const [path, old] = [resolve(workspace, file), Buffer.from(before, "base64")];
    const now = hashOfFile(path);
    if (now === after) prepareReplacement(path, old, undefined, tag).commit();
    return now === after || now === hashOfBytes(old) ? [] : file;
  });
}

function hashOfFile(path: string): string | undefined {
  return existsSync(path) ? hashOfBytes(readFileSync(path)) : undefined;
}

function hashOfBytes(bytes: Buffer): string {
  return hashOf(bytes.toString("latin1"));
}

function folderIn(workspace: string): string {
  return join(workspace, ".gepa", "apply");
}

function undoFileIn(workspace: string): string {
  return join(folderIn(workspace), "undo.json");
}
