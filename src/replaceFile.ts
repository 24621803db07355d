import { randomBytes } from "node:crypto";
import { chmodSync, chownSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { followed } from "./paths";
import { messageOf, Problem } from "./problem";

/** A file's new content, written whole beside it. Exactly one of these must be called. */
export interface Replacement {
  commit(): void;
  discard(): void;
}

/** Gives a file its new content, or throws and leaves it as it was. @param mode for a file that is new */
export function replaceFile(file: string, content: string | Uint8Array, mode?: number): void {
  prepareReplacement(file, content, mode).commit();
}

/** Where a file's new content waits. */
export function copyBeside(file: string, tag: string): string {
  return join(dirname(followed(resolve(file))), `.gepa-${tag}.tmp`);
}

/** The half of `replaceFile` that needs room on the disk, and changes nothing yet. */
export function prepareReplacement(
  file: string,
  content: string | Uint8Array,
  mode?: number,
  tag = randomBytes(6).toString("hex"),
): Replacement {
  let copy: string | undefined;
  const discard = (): void => {
    if (copy !== undefined) rmSync(copy, { force: true });
  };
  const attempt = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      discard();
      throw new Problem("system", `${file} can't be written: ${messageOf(error)}.`);
    }
  };

  const commit = attempt(() => {
    const old = statSync(file, { throwIfNoEntry: false });
    // A pipe or a device, such as /dev/stdout, holds nothing to lose and must stay what it is.
    if (old && !old.isFile()) return () => writeFileSync(file, content);
    const path = followed(resolve(file));
    mkdirSync(dirname(path), { recursive: true });
    const beside = (copy = copyBeside(path, tag));
    writeFileSync(beside, content, { flush: true, mode: old?.mode ?? mode });
    // Only root may give a file away, and a container's root must not take one from its user.
    if (old && process.getuid?.() === 0) chownSync(beside, old.uid, old.gid);
    if (old) chmodSync(beside, old.mode);
    return () => renameSync(beside, path);
  });
  return { commit: () => attempt(commit), discard };
}
