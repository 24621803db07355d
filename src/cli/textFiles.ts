import { constants, existsSync } from "node:fs";
import { access, mkdir, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf, Problem, problemInFile } from "../problem";
import type { Target } from "../targets/target";
import { Seed } from "../tasks/seed";
import { decodeText } from "../text/decode";

export interface GivenSeed {
  seed: Seed;
  /** How its first file ends lines, and so how the result should. */
  lineEnding: "\n" | "\r\n";
}

const MOST_FILE_MEGABYTES = 20;

export async function readSeed(
  targets: Record<string, Target>,
  fromStandardInput: boolean,
): Promise<GivenSeed> {
  let first: Buffer | undefined;
  const decoded = (bytes: Buffer): string => {
    first ??= bytes;
    return decodeText(bytes);
  };
  const seed =
    Object.keys(targets).length > 0
      ? await Seed.load(targets, async (file) => decoded(await readTargetFile(file)))
      : Seed.ofText(fromStandardInput ? decoded(await buffer(process.stdin)) : "");
  return { seed, lineEnding: first?.includes("\r\n") ? "\r\n" : "\n" };
}

/** Finds an output file that can't be written now, and not after the run is paid for. */
export async function checkOutputFile(
  flag: string,
  file: string,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const existing = existsSync(file) ? await stat(file, { bigint: true }) : undefined;
  if (existing?.isDirectory()) throw new Problem("input", `${flag} ${file} is a folder.`);
  for (const input of inputs) {
    const other = input !== undefined && existsSync(input) ? await stat(input, { bigint: true }) : undefined;
    if (existing?.isFile() && existing.ino === other?.ino && existing.dev === other.dev) {
      throw new Problem(
        "input",
        `${flag} ${file} is one of the run's own inputs, which gepa optimize never edits. Name another file.`,
      );
    }
  }
  try {
    await mkdir(dirname(file), { recursive: true });
    await access(existing ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw new Problem("input", `${flag} ${file} can't be written: ${messageOf(error)}`);
  }
}

export async function readTargetFile(file: string): Promise<Buffer> {
  try {
    if ((await stat(file)).size > MOST_FILE_MEGABYTES * 1e6)
      throw new Error(`it is over the limit of ${MOST_FILE_MEGABYTES} MB`);
    return await readFile(file);
  } catch (error) {
    const cause =
      (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw problemInFile(file, undefined, `the seed can't be read: ${cause}.`);
  }
}
