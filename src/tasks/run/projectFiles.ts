import { existsSync, fstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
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

/** Every file that a command in this folder might read, through links too. @param ignored files and folders */
export function projectFilesIn(folder: string, ignored: readonly string[]): ProjectFiles {
  const places = ignored.map((name) => resolve(folder, name));
  const isKept = (path: string): boolean =>
    !LEFT_OUT.includes(basename(path)) && !places.some((place) => isWrittenInside(place, join(folder, path)));
  // What we print may be sent to a file of the project.
  const printedTo = [1, 2].flatMap((descriptor) => orGone(() => fstatSync(descriptor)) ?? []);
  const stamps = new Map<string, string>();
  // The nearest come first. `above` has the real paths on the way there, which show where a link leads round in a loop.
  const folders = [{ path: "", above: [realpathSync.native(folder)] }];
  for (const { path: parent, above } of folders)
    for (const name of orGone(() => readdirSync(join(folder, parent))) ?? []) {
      const path = posix.join(parent, name);
      const stats = isKept(path) ? orGone(() => statSync(join(folder, path))) : undefined;
      if (stats?.isDirectory() && !MARKS.some((mark) => existsSync(join(folder, path, mark)))) {
        const real = orGone(() => realpathSync.native(join(folder, path)));
        if (real !== undefined && !above.includes(real)) folders.push({ path, above: [...above, real] });
      } else if (stats?.isFile() && !printedTo.some(({ dev, ino }) => dev === stats.dev && ino === stats.ino))
        stamps.set(path, `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
      if (Math.max(stamps.size, folders.length) > MOST_FILES) return { stamps, isWhole: false };
    }
  return { stamps, isWhole: true };
}

/** A file may vanish at any moment, and a link may lead nowhere. */
function orGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
