import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { Problem } from "../../problem";

/** A git hook sets these, and they would lead a command in a copy to the real repository. */
export const NO_REPOSITORY = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
};

const CONFIG = `[core]
repositoryformatversion = 0
filemode = ${String(process.platform !== "win32")}
safecrlf = false
splitIndex = false
fsmonitor = false
[user]
name = GEPA
email = gepa@localhost
[commit]
gpgsign = false
[gc]
auto = 0
[maintenance]
auto = false
`;

export async function hasGit(): Promise<boolean> {
  return (await which("git", { nothrow: true })) !== null;
}

/** What git ignores in a folder, by path from it. A folder that is no repository may still have a `.gitignore`. */
export async function ignoredIn(folder: string, scratch: string): Promise<Set<string>> {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  let listed = await git(folder, list).catch(() => "./");
  // A folder that an outer repository ignores as a whole is read by its own rules too.
  if (listed.startsWith("./")) {
    await makeRepository(scratch);
    listed = await git(folder, [`--git-dir=${scratch}`, "--work-tree=.", ...list]);
  }
  return new Set(listed.split("\0").flatMap((path) => path.replace(/\/$/, "") || []));
}

/** The id of this folder's tree at each of these commits. Undefined where git knows none. */
export async function treesOf(folder: string, commits: readonly string[]): Promise<(string | undefined)[]> {
  const input = commits.map((commit) => `${commit.replace(/\s/g, "?")}:./\n`).join("");
  const lines = (await git(folder, ["cat-file", "--batch-check"], { input }).catch(() => "")).split("\n");
  return commits.map((_, at) => /^([\da-f]+) tree /.exec(lines[at] ?? "")?.[1]);
}

/** Writes a tree's files into an empty folder. The repository's own index and files are not touched. */
export async function extractTree(folder: string, tree: string, into: string): Promise<void> {
  const repository = await git(folder, ["rev-parse", "--absolute-git-dir"]);
  const whole = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
  const read = ["read-tree", "--reset", "-u", "--no-recurse-submodules", tree];
  const index = `${into}.index`;
  await rm(index, { force: true });
  await git(into, [...whole, `--git-dir=${repository}`, "--work-tree=.", ...read], {
    env: { GIT_INDEX_FILE: index },
  });
}

/** Stores a copy's files once, so that each later repository has only to add what differs. Resolves to their paths. */
export async function storeFiles(copy: string, store: string): Promise<Set<string>> {
  await rm(store, { recursive: true, force: true, maxRetries: 3 });
  await makeRepository(store);
  const inStore = (...words: string[]): Promise<string> =>
    git(copy, [`--git-dir=${store}`, "--work-tree=.", ...words]);
  await inStore("add", "--all");
  await inStore("write-tree");
  return new Set((await inStore("ls-files", "-z")).split("\0"));
}

/**
 * Makes a copy a repository of one commit. The project's history would show what was taken out of the copy.
 * @param changed the files that are not the stored ones. `git add` and `git commit` would each look at all.
 */
export async function commitFiles(copy: string, store: string, changed: readonly string[]): Promise<void> {
  const repository = join(copy, ".git");
  await makeRepository(repository);
  await writeFile(join(repository, "objects", "info", "alternates"), `${join(store, "objects")}\n`);
  await copyFile(join(store, "index"), join(repository, "index"));
  const input = changed.map((path) => `${path}\0`).join("");
  await git(copy, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  const commit = await git(copy, [
    "commit-tree",
    "-m",
    "The start of the task",
    await git(copy, ["write-tree"]),
  ]);
  await writeFile(join(repository, "refs", "heads", "main"), `${commit}\n`);
}

/** `git init` would take another process, and the user's templates and hooks with it. */
async function makeRepository(path: string): Promise<void> {
  for (const folder of ["objects/info", "refs/heads"]) await mkdir(join(path, folder), { recursive: true });
  await writeFile(join(path, "HEAD"), "ref: refs/heads/main\n");
  await writeFile(join(path, "config"), CONFIG);
}

async function git(
  cwd: string,
  words: readonly string[],
  { input = "", env = {} }: { input?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa("git", words, {
    cwd,
    input,
    env: { ...NO_REPOSITORY, ...env },
    reject: false,
  });
  if (failed)
    throw new Problem("system", `git failed on a copy of the workspace: ${stderr || (shortMessage ?? "")}`);
  return stdout;
}
