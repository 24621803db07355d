import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { messageOf, problemInFile } from "../problem";
import type { Target } from "../targets/target";
import { Seed } from "../tasks/build/seed";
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
