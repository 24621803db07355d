import { existsSync, readFileSync } from "node:fs";

export interface Tally {
  passed: number;
  failed: number;
}

/** Reads what TallyReporter wrote. An exit code is not enough: a crashed extension host reports 0. */
export function readTally(path: string): Tally {
  if (!existsSync(path)) throw new Error("Mocha ended before it had finished its tests.");
  return JSON.parse(readFileSync(path, "utf8"));
}
