import { readFile, stat } from "node:fs/promises";
import { messageOf, Problem, problemInFile } from "../problem";
import type { Target } from "../targets/target";
import { Seed } from "../tasks/build/seed";
import { withoutLine } from "../tasks/find/withoutLine";
import type { Task } from "../tasks/settings/readSettings";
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
      : Seed.ofText(fromStandardInput ? decoded(await standardInput()) : "");
  return { seed, lineEnding: first?.includes("\r\n") ? "\r\n" : "\n" };
}

/** Finds the strings that flags give as `FILE:LINE`. A line in the settings would soon mean another string. */
export async function withoutLines(task: Task, named: Partial<Task>): Promise<Task> {
  const read = async (file: string): Promise<string> => decodeText(await readTargetFile(file));
  const targets: Task["targets"] = {};
  for (const [component, target] of Object.entries(task.targets))
    targets[component] =
      target.file === named.targets?.[component]?.file ? target : await withoutLine(target, read);
  return { ...task, targets };
}

async function standardInput(): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    if ((size += part.length) > MOST_FILE_MEGABYTES * 1e6)
      throw new Problem(
        "input",
        `The seed on standard input is over the limit of ${MOST_FILE_MEGABYTES} MB.`,
      );
    parts.push(part);
  }
  return Buffer.concat(parts);
}

export async function readText(file: string): Promise<string> {
  return decodeText(await readTargetFile(file));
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
