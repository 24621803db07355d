import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileText } from "../../datasets/fileText";
import { isInside } from "../../paths";
import { messageOf, problemInFile } from "../../problem";

const MOST_MEGABYTES = 1;

/** A file that a setting names, and that goes to a model. So it may not be one of the user's other files. */
export async function readTaskFile(folder: string, file: string): Promise<string> {
  return fileText(file, await bytesOf(folder, file));
}

async function bytesOf(folder: string, file: string): Promise<Uint8Array> {
  const path = resolve(folder, file);
  try {
    if (!isInside(folder, path)) throw new Error("it is outside the workspace folder");
    const stats = await stat(path);
    if (!stats.isFile() || stats.size > MOST_MEGABYTES * 1e6)
      throw new Error(`it must be a file of at most ${MOST_MEGABYTES} MB`);
    return await readFile(path);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw problemInFile(file, undefined, isMissing ? "there is no such file." : `${messageOf(error)}.`);
  }
}
