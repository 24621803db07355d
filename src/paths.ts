import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Whether a path stays within a folder, once links are followed. Neither need exist. */
export function isInside(folder: string, path: string): boolean {
  return isWrittenInside(followed(folder), followed(path));
}

export function isWrittenInside(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
}

/** Where an absolute path leads once links are followed. It need not exist. */
export function followed(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(followed(dirname(path)), basename(path));
}
