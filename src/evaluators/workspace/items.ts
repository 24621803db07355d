import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { walkStream, type Entry } from "@nodelib/fs.walk";
import { isWrittenInside } from "../../paths";
import { Problem } from "../../problem";

export interface Item {
  /** `shared`: a folder that is linked to and not copied. */
  kind: "folder" | "file" | "link" | "shared";
  /** The file to copy, or where the link leads. */
  from: string;
}

/** What a copy holds, by path with forward slashes. Each folder comes before what is in it. */
export type Items = ReadonlyMap<string, Item>;

const LEFT_OUT = [".git", ".gepa", "__pycache__"];
const MOST = { files: 50_000, megabytes: 1000 };
/** What git ignores is copied up to this size, so that small build folders and caches start clean too. */
const MOST_IGNORED = { files: 1000, megabytes: 10 };

/**
 * Throws if there is too much to copy.
 * @param needed paths that must be items of their own, so that no ignored folder above them may be linked
 */
export async function itemsOf(
  folder: string,
  ignored: ReadonlySet<string> = new Set(),
  needed: readonly string[] = [],
): Promise<Items> {
  const isKept = ({ name }: Entry): boolean => !LEFT_OUT.includes(name);
  const isLinked = (path: string): boolean =>
    isAmong(ignored, path) && !needed.some((one) => isBelow(path, one)) && isLarge(join(folder, path));
  const itemOf = ({ name, path, dirent }: Entry): Item | undefined => {
    const from = join(folder, path);
    if (dirent.isSymbolicLink()) return { kind: "link", from: destinationOf(folder, from) };
    if (dirent.isFile()) return { kind: isLinked(path) ? "link" : "file", from };
    // A socket, say, can't be copied.
    if (!dirent.isDirectory()) return undefined;
    const isEnvironment = ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(join(from, mark)));
    return { kind: name === "node_modules" || isEnvironment || isLinked(path) ? "shared" : "folder", from };
  };
  const entries: AsyncIterable<Entry> = walkStream(folder, {
    basePath: "",
    pathSegmentSeparator: "/",
    stats: true,
    entryFilter: isKept,
    deepFilter: (entry) => isKept(entry) && itemOf(entry)?.kind === "folder",
  });
  const items = new Map<string, Item>();
  let bytes = 0;
  for await (const entry of entries) {
    const item = itemOf(entry);
    if (item) items.set(entry.path, item);
    if (item?.kind === "file") bytes += entry.stats?.size ?? 0;
    if (items.size > MOST.files || bytes > MOST.megabytes * 1e6) {
      const limit = `${MOST.files.toLocaleString("en")} files or ${MOST.megabytes} MB`;
      throw new Problem(
        "input",
        `The workspace is too large to copy: it passed ${limit} at ${entry.path}. List such files in .gitignore, so that they are linked and not copied, or open a smaller folder.`,
      );
    }
  }
  return items;
}

/** Without these paths and what is in them. */
export function without(items: Items, paths: ReadonlySet<string>): Items {
  return new Map([...items].filter(([path]) => !isAmong(paths, path)));
}

/** Only these paths, what is in them, and the folders above them. */
export function only(items: Items, paths: ReadonlySet<string>): Items {
  const above = new Set([...paths].flatMap(foldersAbove));
  return new Map([...items].filter(([path]) => above.has(path) || isAmong(paths, path)));
}

/** The second laid over the first. */
export function overlaid(under: Items, over: Items): Items {
  const covered = [...over].flatMap(([path, { kind }]) =>
    kind !== "folder" && under.get(path)?.kind === "folder" ? path : [],
  );
  return new Map([...(covered.length > 0 ? without(under, new Set(covered)) : under), ...over]);
}

/** What a folder holds, by path from that folder. */
export function inside(items: Items, folder: string): Items {
  return new Map(
    [...items].flatMap(([path, item]): [string, Item][] =>
      path.startsWith(`${folder}/`) ? [[path.slice(folder.length + 1), item]] : [],
    ),
  );
}

export function pathIn(folder: string, file: string): string {
  return relative(folder, resolve(folder, file)).replaceAll(sep, "/");
}

export function isAmong(paths: ReadonlySet<string>, path: string): boolean {
  return paths.has(path) || foldersAbove(path).some((folder) => paths.has(folder));
}

function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "." || parent === path ? [] : [...foldersAbove(parent), parent];
}

function isBelow(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** A link into the project must lead into the copy, so it is made relative. */
function destinationOf(folder: string, link: string): string {
  const destination = resolve(dirname(link), readlinkSync(link));
  return isWrittenInside(folder, destination) ? relative(dirname(link), destination) || "." : destination;
}

/** It stops counting at the limit, so a huge folder takes no longer than a small one. */
function isLarge(path: string): boolean {
  const paths = [path];
  let bytes = 0;
  for (const next of paths) {
    const stats = lstatSync(next, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(next)) paths.push(join(next, name));
    else bytes += stats?.size ?? 0;
    if (paths.length > MOST_IGNORED.files || bytes > MOST_IGNORED.megabytes * 1e6) return true;
  }
  return false;
}
