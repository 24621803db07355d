import { existsSync, statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { Problem, problemInFile } from "../../problem";
import type { Components } from "../../record/events";
import { candidateIn } from "../../record/lookup";
import { leaderOf } from "../../record/scores";
import { placeholdersIn } from "../../requests/placeholders";
import type { Version } from "../../runs/header";
import { Journal, JOURNAL_FILE } from "../../runs/journal";
import { fitted } from "../../targets/fit";
import { labelOf, targetOf, type Target } from "../../targets/target";
import type { LoadedTask } from "../build/loadTask";
import { columnsOf } from "../build/rowFiles";
import { Seed } from "../build/seed";
import { commitNamed, fileAt } from "./git";

/** What the prompt is set against. */
export interface OtherVersion {
  /** For people to read. */
  name: string;
  seed: Seed;
  /** With the commit or the candidate that it came to, so that it can be repeated. */
  version: Version;
}

/** Gives a file's text on disk, with `\n` for every line ending. */
type Read = (file: string) => Promise<string>;

const SHORT_HASH = 7;

/** What `--against` means by these words. */
export function versionNamed(words: string, folder: string): Version {
  if (words === "none") return { kind: "none" };
  const [, run = words, candidate] = /^(.+)#(c\d+)$/.exec(words) ?? [];
  if (existsSync(join(resolve(folder, run), JOURNAL_FILE))) return { kind: "run", folder: run, candidate };
  const path = resolve(folder, targetOf(words).file);
  // A folder may well share its name with a branch.
  const isFile = existsSync(path) && !statSync(path).isDirectory();
  return isFile ? { kind: "file", file: words } : { kind: "revision", revision: words };
}

export async function otherVersion(version: Version, loaded: LoadedTask, read: Read): Promise<OtherVersion> {
  const { seed, folder } = loaded;
  switch (version.kind) {
    case "same":
      return { version, name: "the same prompt", seed };
    case "saved":
      return { version, name: "the saved file", seed: await seedIn(seed, "the saved file", read) };
    case "none":
      return { version, name: "no prompt", seed: seed.withTexts(onlyPlaceholders(loaded)) };
    case "file":
      return { version, name: version.file, seed: await seedInFile(seed, version.file, read) };
    case "run":
      return candidateOf(version, seed, folder);
    case "revision": {
      const { revision } = version;
      const commit = await commitNamed(revision, folder, firstFileOf(seed));
      const short = commit.slice(0, SHORT_HASH);
      const name = commit.startsWith(revision) ? `commit ${short}` : `${revision} (${short})`;
      return {
        name,
        version: { ...version, commit },
        seed: await seedAt(commit, seed, folder, name),
      };
    }
  }
}

/** A commit's version of today's targets. Each is looked up by its name or anchor, wherever it stood then. */
export function seedAt(commit: string, today: Seed, folder: string, name: string): Promise<Seed> {
  return seedIn(today, name, async (file) => {
    const source = await fileAt(commit, folder, file);
    if (source === undefined) throw problemInFile(file, undefined, "there is no such file.");
    return source;
  });
}

export function firstFileOf({ targets }: Seed): string {
  const [first] = Object.values(targets);
  if (first) return first.file;
  throw new Problem("input", "This prompt comes from no file, so git has no version of it. Give --against.");
}

async function seedIn(today: Seed, name: string, read: Read): Promise<Seed> {
  // Lines may have been frozen since.
  const targets = Object.entries(today.targets).map(([component, target]): [string, Target] => [
    component,
    { ...target, frozen: undefined },
  ]);
  return Seed.load(Object.fromEntries(targets), read).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
    throw new Problem(
      "input",
      `The prompt can't be found in ${name}. ${error.message} If it is new, compare it with no prompt.`,
    );
  });
}

/** A file of the prompt's own kind is taken for a copy of its file. Any other holds the text, or `FILE#NAME` does. */
async function seedInFile(today: Seed, words: string, read: Read): Promise<Seed> {
  const given = targetOf(words);
  const [files, [only, second]] = [
    new Set(Object.values(today.targets).map(({ file }) => file)),
    today.components,
  ];
  const [own] = files;
  if (
    own !== undefined &&
    files.size === 1 &&
    given.name === undefined &&
    extname(own) === extname(given.file)
  ) {
    const source = await read(given.file);
    // A part of a prose file may have been saved by itself.
    const copy = await seedIn(today, given.file, () => Promise.resolve(source)).catch((error: unknown) => {
      if (second ?? only?.isEncoded) throw error;
    });
    if (copy) return copy;
  }
  if (!only || second)
    throw new Problem(
      "input",
      `The task has ${today.components.length} texts, and ${labelOf(given)} holds one. Compare it with a revision or a run.`,
    );
  const [other] = (await Seed.load({ [only.name]: given }, read)).components;
  const text = other?.text ?? "";
  return today.withTexts({ [only.name]: other?.isEncoded ? text : fitted(only, text) });
}

async function candidateOf(
  version: Extract<Version, { kind: "run" }>,
  today: Seed,
  folder: string,
): Promise<OtherVersion> {
  const { state } = await Journal.load(resolve(folder, version.folder));
  const found = version.candidate === undefined ? leaderOf(state) : candidateIn(state, version.candidate);
  if (!found || found.origin === "trial")
    throw new Problem("input", `${version.folder} has no candidate ${version.candidate ?? "yet"}.`);
  const [names, own] = [Object.keys(found.components), Object.keys(today.texts)];
  if (names.toSorted().join() !== own.toSorted().join())
    throw new Problem("input", `The task has other targets now than it had in ${version.folder}.`);
  return {
    name: `${found.id} of an earlier run`,
    version: { ...version, candidate: found.id },
    seed: today.withTexts(found.components),
  };
}

/** With no instructions, the model must still be given the row. Generation settings and schemas are no prompt. */
function onlyPlaceholders({ task, seed, built }: LoadedTask): Components {
  const prompts = seed.components.filter(({ target }) => !target?.ranges && !target?.outputSchema);
  if (!built.requests)
    return Object.fromEntries(prompts.map(({ name, kept }) => [name, kept?.skeleton ?? ""]));
  const found = prompts.map(({ text }) =>
    placeholdersIn(text, built.isFilled).filter(({ name }) => built.isFilled(name)),
  );
  const taken = new Set([columnsOf(task).input, ...found.flat().map(({ name }) => name)]);
  const isPlain = !task.messages && prompts.every(({ interpolations }) => interpolations.length === 0);
  // These reach the prompt through a template's loops and filters.
  const others = isPlain ? built.sentColumns.filter((name) => !taken.has(name)) : [];
  return Object.fromEntries(
    prompts.map(({ name, interpolations }, at) => {
      const own = found[at]?.map(({ written }) => written) ?? [];
      const rest = at === prompts.length - 1 ? others.map((column) => `{{${column}}}`) : [];
      const kept = own.filter((written) => !interpolations.some((one) => one.includes(written)));
      return [name, [...new Set([...interpolations, ...kept, ...rest])].join("\n\n")];
    }),
  );
}
