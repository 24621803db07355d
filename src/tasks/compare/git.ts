import { basename, dirname, resolve } from "node:path";
import { execa } from "execa";
import { followed } from "../../paths";
import { Problem } from "../../problem";
import type { RunHeader } from "../../runs/header";
import { decodeText } from "../../text/decode";
import type { Seed } from "../build/seed";

// Only commands that read objects are used. `git status` and `git diff` may run programs that a repository names.

const MOST_BYTES = 20e6;

export interface Commit {
  hash: string;
  subject: string;
  /** In git's words, as in "3 days ago". */
  age: string;
}

/** The commit that a revision names, in the repository that holds this file. */
export async function commitNamed(revision: string, folder: string, file: string): Promise<string> {
  const { text, fault } = await beside(folder, file, () => [
    ...["rev-parse", "--verify", "--quiet", "--end-of-options"],
    `${revision}^{commit}`,
  ]);
  if (text !== undefined) return text.trim();
  const cause =
    fault === ""
      ? `There is no file, run or git revision named ${revision}. In a shallow clone, fetch it first.`
      : `git can't look up ${revision}: ${fault}.`;
  throw new Problem("input", `${cause} You can also compare with a file, a run or no prompt.`);
}

/** Undefined where that commit lacks the file. */
export async function fileAt(commit: string, folder: string, file: string): Promise<string | undefined> {
  return (await beside(folder, file, (name) => ["cat-file", "blob", `${commit}:./${name}`])).text;
}

/** The latest that changed a file. None outside a repository. */
export async function commitsOf(folder: string, file: string, most: number): Promise<Commit[]> {
  const { text = "" } = await beside(folder, file, (name) => [
    ...["--literal-pathspecs", "log", "--no-show-signature", `--max-count=${most}`],
    ...["--format=%H%x00%s%x00%ar", "--", name],
  ]);
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [hash = "", subject = "", age = ""] = line.split("\0");
      return { hash, subject, age };
    });
}

/** Where work on a seed starts from, if it is in a repository. */
export async function commitOf(seed: Seed, folder: string): Promise<RunHeader["commit"]> {
  const sources = [...seed.filesWith({})];
  const [file] = sources[0] ?? [];
  const hash = file && (await commitNamed("HEAD", folder, file).catch(() => undefined));
  if (!hash) return undefined;
  const same = await Promise.all(
    sources.map(async ([one, source]) => (await fileAt(hash, folder, one)) === source),
  );
  return { hash, isEdited: same.includes(false) };
}

/** Runs git in a file's real folder, so that a link or a submodule leads to the repository that holds its text. */
async function beside(
  folder: string,
  file: string,
  argumentsFor: (name: string) => string[],
): Promise<{ text?: string; fault: string }> {
  const path = followed(resolve(folder, file));
  const { failed, stdout, stderr, code } = await execa("git", argumentsFor(basename(path)), {
    cwd: dirname(path),
    encoding: "buffer",
    stdin: "ignore",
    stripFinalNewline: false,
    maxBuffer: MOST_BYTES,
    reject: false,
    // Its handlers would turn the signal of a full disk into the end of this process.
    cleanup: false,
  });
  if (!failed) return { text: decodeText(stdout), fault: "" };
  const said = code === "ENOENT" ? "git is not installed" : decodeText(stderr).split("\n")[0];
  return { fault: said?.replace(/^fatal: /, "") ?? "" };
}
