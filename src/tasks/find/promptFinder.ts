import { readFile, stat } from "node:fs/promises";
import { posix, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import * as z from "zod";
import { messageOf, Problem } from "../../problem";
import { extensionOf, isMarkdown, isPromptfooConfig } from "../../targets/fileKinds";
import { hasFormat } from "../../targets/formats";
import { isLikelyPromptFile, isTestFile, MENTIONS_MODELS } from "../../targets/likely";
import { promptsIn, specOf } from "../../targets/promptsIn";
import type { Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";
import { decodeText } from "../../text/decode";
import { lineAt } from "../../text/lines";
import { entriesOf, readTargets, type ConfiguredTarget, type RawSettings } from "../settings/readSettings";
import { unignoredFiles } from "./unignoredFiles";

export interface ListedPrompt {
  target: Target;
  /** As the command line takes it: `FILE`, `FILE#NAME` or `FILE:LINE`. */
  spec: string;
  /** Where it starts, from 1. */
  line: number;
  text: string;
  /** Those that optimize it. */
  tasks: string[];
  /** Why a task's target can't be found. */
  problem?: string;
}

type Placed = ListedPrompt & { start?: number };

/** A larger file is generated, or holds data. A notebook also holds its outputs. */
const MOST_BYTES = { notebook: 10e6, other: 300e3 };
const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|pyproject\.toml|composer\.json)$|\.(?:min\.js|d\.ts)$/;
const READ_AT_ONCE = 32;
const datasetsSchema = z.object({ dataset: z.string(), valset: z.string(), testset: z.string() }).partial();

/** Lists a folder's likely prompts. It reads a file again only once that has changed. */
export class PromptFinder {
  private known = new Map<string, { stamp: string; prompts: Placed[] }>();

  constructor(private readonly folder: string) {}

  /** By file and line. The targets of tasks are among them, however unlikely they look. */
  async list(settings: RawSettings): Promise<ListedPrompt[]> {
    const datasets = [...entriesOf(settings, "gepa.tasks")]
      .flatMap(([, task]) => Object.values(datasetsSchema.safeParse(task).data ?? {}))
      .map((file) => posix.normalize(file));
    const files = (await unignoredFiles(this.folder)).filter(
      (file) =>
        (isLikelyPromptFile(file) || (hasFormat(file) && !isMarkdown(file))) &&
        !isTestFile(file) &&
        !MANIFEST.test(file) &&
        !datasets.includes(file),
    );
    const known: typeof this.known = new Map();
    for (let at = 0; at < files.length; at += READ_AT_ONCE) {
      const batch = await Promise.all(files.slice(at, at + READ_AT_ONCE).map((file) => this.opened(file)));
      for (const { file, stamp, source } of batch.filter((one) => one !== undefined)) {
        const prompts =
          source === undefined ? (this.known.get(file)?.prompts ?? []) : await likelyIn(file, source);
        known.set(file, { stamp, prompts });
      }
    }
    this.known = known;

    const listed = [...known.values()].flatMap(({ prompts }) => prompts.map((prompt) => ({ ...prompt })));
    for (const configured of readTargets(settings))
      for (const prompt of await this.placed(configured)) {
        const twin = listed.find(
          ({ target, start, text }) =>
            target.file === prompt.target.file &&
            start !== undefined &&
            start === prompt.start &&
            text === prompt.text,
        );
        if (twin) twin.tasks = [...new Set([...twin.tasks, configured.task])];
        else listed.push(prompt);
      }
    return listed.sort((one, other) =>
      one.target.file === other.target.file
        ? (one.start ?? 0) - (other.start ?? 0)
        : one.target.file < other.target.file
          ? -1
          : 1,
    );
  }

  /** It has no source if it is as it was, and is undefined if it is too large or can't be read. */
  private async opened(file: string): Promise<{ file: string; stamp: string; source?: string } | undefined> {
    const path = resolve(this.folder, file);
    const stats = await stat(path).catch(() => undefined);
    if (!stats || stats.size > MOST_BYTES[extensionOf(file) === "ipynb" ? "notebook" : "other"])
      return undefined;
    const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (this.known.get(file)?.stamp === stamp) return { file, stamp };
    return readFile(path).then(
      (bytes) => ({ file, stamp, source: decodeText(bytes) }),
      () => undefined,
    );
  }

  private async placed({ task, target: given }: ConfiguredTarget): Promise<Placed[]> {
    const own = { ...given, file: posix.normalize(given.file) };
    const lost = (problem: string): Placed[] => [
      { target: own, spec: specOf(own, 1), line: 1, text: "", tasks: [task], problem },
    ];
    const source = await readFile(resolve(this.folder, own.file)).then(decodeText, (error: unknown) => ({
      error,
    }));
    if (typeof source !== "string") return lost(`${own.file} can't be read: ${messageOf(source.error)}.`);
    try {
      const reader = await TargetFile.open(own.file, [own]);
      const targets = reader.expanded(own, source)?.map(([, target]) => target) ?? [own];
      return targets.map((target) => ({
        ...listedAs(target, source, reader.placeOf(target, source)),
        tasks: [task],
      }));
    } catch (error) {
      if (error instanceof Problem) return lost(error.message);
      throw error;
    }
  }
}

async function likelyIn(file: string, source: string): Promise<Placed[]> {
  const isWhole = isLikelyPromptFile(file);
  if (!isWhole && !MENTIONS_MODELS.test(`${file}\n${source}`)) return [];
  if (isPromptfooConfig(file)) return [listedAs({ file }, source, { start: 0, text: "A promptfoo project" })];
  // Parsing holds the thread, so whatever else is waiting goes first.
  await nextTurn();
  try {
    const reader = await TargetFile.open(file, [{ file }]);
    if (isWhole)
      return source.trim() === "" ? [] : [listedAs({ file }, source, reader.placeOf({ file }, source))];
    return promptsIn(reader, source).map((found) => listedAs(found.target, source, found));
  } catch (error) {
    // A file that can't be parsed at all has no prompt that could be optimized.
    if (error instanceof Problem) return [];
    throw error;
  }
}

function listedAs(target: Target, source: string, { start, text }: { start: number; text: string }): Placed {
  const line = lineAt(source, start) + 1;
  return { target, spec: specOf(target, line), line, start, text, tasks: [] };
}
