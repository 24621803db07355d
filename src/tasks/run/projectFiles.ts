import { existsSync, fstatSync, statSync, type Stats } from "node:fs";
import { join, resolve, sep } from "node:path";
import { walkSync, type Entry } from "@nodelib/fs.walk";
import { isWrittenInside } from "../../paths";
import { JOURNAL_FILE } from "../../runs/journal";

export interface ProjectFiles {
  /** By path from the project's folder. A stamp changes whenever its file is written. */
  stamps: Map<string, string>;
  /** False where there are too many to list. */
  isWhole: boolean;
}

const MOST_FILES = 20_000;
/** History, our own data, the editor's settings, and what is installed or compiled from other files. */
const LEFT_OUT = [".git", ".gepa", ".vscode", "node_modules", "__pycache__"];
/** A folder with one of these is a saved run, or a Python environment. */
const MARKS = [JOURNAL_FILE, "pyvenv.cfg", "conda-meta"];

/** Every file that a command in this folder might read. @param ignored files and folders */
export function projectFilesIn(folder: string, ignored: readonly string[]): ProjectFiles {
  const places = ignored.map((name) => resolve(folder, name));
  const isKept = ({ name, path }: Entry): boolean =>
    !LEFT_OUT.includes(name) && !places.some((place) => isWrittenInside(place, join(folder, path)));
  let count = 0;
  const entries = walkSync(folder, {
    basePath: "",
    errorFilter: () => true,
    entryFilter: (entry) => !entry.dirent.isDirectory() && isKept(entry) && ++count <= MOST_FILES,
    deepFilter: (entry) =>
      count <= MOST_FILES &&
      isKept(entry) &&
      !MARKS.some((mark) => existsSync(join(folder, entry.path, mark))),
  });
  // What we print may be sent to a file of the project.
  const printedTo = [1, 2].flatMap((descriptor) => statsOr(() => fstatSync(descriptor)) ?? []);
  const stamps = new Map<string, string>();
  for (const { path } of entries) {
    const stats = statsOr(() => statSync(join(folder, path)));
    if (stats?.isFile() && !printedTo.some(({ dev, ino }) => dev === stats.dev && ino === stats.ino))
      stamps.set(path.replaceAll(sep, "/"), `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
  }
  return { stamps, isWhole: count <= MOST_FILES };
}

/** A file may vanish at any moment, and a link may lead nowhere. */
function statsOr(read: () => Stats): Stats | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
