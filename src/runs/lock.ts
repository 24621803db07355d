import { existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { Problem } from "../problem";
import { parsedJson } from "../text/json";

export const LOCK_FILE = "lock";
const BEAT_MS = 5000;
/** A process id may since have gone to another program, so a holder must also have shown life this lately. */
const STALE_MS = 60_000;

const holderSchema = z.object({ pid: z.int().positive(), host: z.string() });

/**
 * Lets one process write a run. Returns the way to let go.
 * A lock that names its process is free the moment that is killed, where one that only ages would make a resume wait.
 */
export function lockRun(folder: string): () => void {
  const path = join(folder, LOCK_FILE);
  const own = JSON.stringify({ pid: process.pid, host: hostname() });
  const taken = new Problem("input", `The run in ${folder} is going on in another window or terminal.`);
  // Only a lock that is there and stale is removed: another process may be making one right now.
  if (existsSync(path) && !isLocked(folder)) rmSync(path, { force: true });
  try {
    writeFileSync(path, own, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") throw taken;
    // A full disk leaves an empty one.
    rmSync(path, { force: true });
    throw error;
  }
  const ifOwn = (change: () => void): void => {
    try {
      if (readFileSync(path, "utf8") === own) change();
    } catch {
      // The folder is gone, which the journal reports.
    }
  };
  const beat = setInterval(() => ifOwn(() => utimesSync(path, new Date(), new Date())), BEAT_MS).unref();
  return () => {
    clearInterval(beat);
    ifOwn(() => rmSync(path));
  };
}

export function isLocked(folder: string): boolean {
  const path = join(folder, LOCK_FILE);
  try {
    const { pid, host } = holderSchema.parse(parsedJson(readFileSync(path, "utf8")));
    if (Date.now() - statSync(path).mtimeMs > STALE_MS) return false;
    return host !== hostname() || process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
