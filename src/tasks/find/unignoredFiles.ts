import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../../text/decode";

const IGNORE_FILES = [".gitignore", ".ignore"];
/** History, our own data, and what is installed or compiled, whether or not an ignore file says so. */
const LEFT_OUT = new Set([
  ".git",
  ".gepa",
  ".vscode",
  "node_modules",
  "site-packages",
  "__pycache__",
  ".ipynb_checkpoints",
]);
/** A folder with one of these is a Python environment, or a build's cache. */
const MARKS = new Set(["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"]);

interface Rules {
  folder: string;
  patterns: Ignore;
}

/** The files under a folder that no ignore file excludes, by their paths from it, in order. Links are not followed. */
export async function unignoredFiles(given: string): Promise<string[]> {
  const root = resolve(given);
  const visit = async (folder: string, outer: readonly Rules[]): Promise<string[]> => {
    // A folder may vanish, or be closed to us.
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const names = entries.map(({ name }) => name);
    if (folder !== root && names.some((name) => MARKS.has(name))) return [];
    const rules = [
      ...outer,
      ...(await rulesIn(
        folder,
        IGNORE_FILES.filter((name) => names.includes(name)),
      )),
    ];
    const found = entries.map(async (entry) => {
      const path = join(folder, entry.name);
      if (LEFT_OUT.has(entry.name) || isIgnored(rules, path, entry.isDirectory())) return [];
      return entry.isDirectory() ? visit(path, rules) : entry.isFile() ? [pathFrom(root, path)] : [];
    });
    return (await Promise.all(found)).flat();
  };
  const above = await rulesAbove(root);
  // A folder that was opened is wanted, even if its repository ignores it.
  return (await visit(root, isIgnored(above, root, true) ? [] : above)).sort();
}

/** Those of the repository that the folder is in. */
async function rulesAbove(root: string): Promise<Rules[]> {
  const rules: Rules[] = [];
  for (let folder = root; ; folder = dirname(folder)) {
    if (folder !== root) rules.unshift(...(await rulesIn(folder, IGNORE_FILES)));
    if (existsSync(join(folder, ".git")))
      return [...(await rulesIn(folder, [".git/info/exclude"])), ...rules];
    if (dirname(folder) === folder) return [];
  }
}

async function rulesIn(folder: string, names: readonly string[]): Promise<Rules[]> {
  const texts = await Promise.all(
    names.map((name) => readFile(join(folder, name)).then(decodeText, () => "")),
  );
  return texts
    .filter(Boolean)
    .map((text) => ({ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }));
}

/** The nearest file that speaks of a path decides. */
function isIgnored(rules: readonly Rules[], path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    const { ignored, unignored } =
      folder === path
        ? { ignored: false, unignored: false }
        : patterns.test(pathFrom(folder, path) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}
