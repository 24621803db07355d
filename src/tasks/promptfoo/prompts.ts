import { sep } from "node:path";
import { fileText } from "../../datasets/fileText";
import type { Source } from "../../datasets/source";
import { Problem, problemInFile } from "../../problem";
import type { Json } from "../../record/row";
import { anchorAt, type Span } from "../../targets/anchor";
import { extensionOf } from "../../targets/fileKinds";
import type { Target } from "../../targets/target";
import { isRecord, parsedJson } from "../../text/json";
import { cellsIn, dataIn, withNames, type Alternative, type Cells, type Project } from "./project";

/** Gives the text of a file that holds a candidate, and undefined for any other. */
export type Changed = (file: string) => string | undefined;

interface Found {
  label?: string;
  summary: string;
  /** Or why it can't be optimized. */
  target: Target | Problem;
  /** Its own settings for the provider. */
  config?: Cells;
  /** The template that promptfoo would read from the files. Throws a `Problem` if they no longer hold it. */
  rawIn: (changed: Changed) => string;
}

export type ProjectPrompt = Found & Alternative;

/** A path needs no `file://`. */
const BARE_PATH = /^[^\s{}]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|sh)(?::[\w.]+)?$|^[^\s{}]*\/\*$/;
const ELSEWHERE = /^(?:exec:|(?:portkey|langfuse|helicone):\/\/)/;
const SEPARATOR = /^[^\S\n]*---[^\S\n]*$/gm;
const SUMMARY_LENGTH = 70;

/** In the order in which promptfoo numbers them. */
export async function promptsOf(project: Project): Promise<ProjectPrompt[]> {
  const { prompts = [] } = project.config;
  const listed: [written: Json, path: string[]][] = Array.isArray(prompts)
    ? prompts.map((one, at) => [one, ["prompts", String(at)]])
    : isRecord(prompts)
      ? Object.entries(prompts).map(([raw, label]) => [{ raw, label }, []])
      : [[prompts, ["prompts"]]];
  const all: Found[] = [];
  for (const [written, path] of listed) {
    const { label, config, ...keys } = cellsIn(written);
    const key = ["raw", "id"].find((one) => typeof keys[one] === "string");
    const found = await promptsAt(project, key ? keys[key] : written, key && path[0] ? [...path, key] : path);
    const labelled = typeof label === "string" && { label };
    all.push(...found.map((one) => ({ config: cellsIn(config), ...one, ...labelled })));
  }
  return withNames(all);
}

/** Throws if it can't be optimized. */
export function targetOfPrompt({ target }: ProjectPrompt): Target {
  if (target instanceof Problem) throw target;
  return target;
}

async function promptsAt(project: Project, raw: Json | undefined, path: string[]): Promise<Found[]> {
  const refused = (what: string, cause: string): Found => ({
    summary: `${summaryOf(what)} (not supported)`,
    target: project.refusal(`the prompt ${summaryOf(what)} ${cause}.`),
    rawIn: () => what,
  });
  if (typeof raw !== "string") return [refused(JSON.stringify(raw), "is neither a text nor a file")];
  const isFile = raw.startsWith("file://") || BARE_PATH.test(raw);
  if (ELSEWHERE.test(raw) || (isFile && /\.(?:[cm]?[jt]s|py|sh)(?::[\w.]+)?$/.test(raw)))
    return [
      refused(
        raw,
        "is made by a program or a service. Optimize a string of that program, with an output command",
      ),
    ];
  if (!isFile) {
    if (path.length === 0) return [refused(raw, "is written as a key. List it under prompts")];
    const { file, text } = textFileOf(project.source);
    const rawIn = (changed: Changed): string => {
      const value = path.reduce<unknown>(
        (held, key) => (held as Cells)[key],
        dataIn(file, changed(file) ?? text),
      );
      if (typeof value !== "string") throw problemInFile(file, undefined, `${path.join(".")} is no text.`);
      return value;
    };
    return [{ summary: summaryOf(raw), target: { file, name: path.join(".") }, rawIn }];
  }

  const found: Found[] = [];
  for (const { file, text } of (await project.linked(raw)).map(textFileOf)) {
    const extension = extensionOf(file);
    const whole = {
      summary: summaryOf(text),
      target: { file },
      rawIn: (changed: Changed) => changed(file) ?? text,
    };
    const prompts =
      extension === "txt"
        ? partsOf(file, text)
        : ["json", "yaml", "yml"].includes(extension)
          ? [(await messagesOf(project, file, text)) ?? whole]
          : [
              ["md", "j2"].includes(extension)
                ? whole
                : refused(file, "is in a kind of file that is not supported"),
            ];
    // promptfoo drops the settings of a prompt in these kinds of file.
    const dropped = ["txt", "md"].includes(extension) && { config: {} };
    found.push(...prompts.map((one) => ({ ...one, label: file, ...dropped })));
  }
  return found;
}

/** A text file holds a prompt between each two lines of `---`, less the space around it. */
function partsOf(file: string, text: string): Found[] {
  const spans = spansIn(text);
  return spans.map((span, at) => ({
    summary: summaryOf(text.slice(span.start, span.end)),
    target: text.search(SEPARATOR) < 0 ? { file } : { file, anchor: anchorAt(text, span) },
    rawIn: (changed) => {
      const now = changed(file) ?? text;
      const parts = spansIn(now);
      const part = parts[at];
      if (!part || parts.length !== spans.length)
        throw problemInFile(
          file,
          undefined,
          "a line of --- parts one prompt from the next, so none can hold it.",
        );
      return now.slice(part.start, part.end);
    },
  }));
}

function spansIn(text: string): Span[] {
  let from = 0;
  return [...text.matchAll(SEPARATOR), { index: text.length, 0: "" }].flatMap(({ index, 0: line }) => {
    const part = text.slice(from, index);
    const span = { start: index - part.trimStart().length, end: from + part.trimEnd().length };
    from = index + line.length;
    return part.trim() === "" ? [] : span;
  });
}

/** A list of messages stands for its system message, or else its first. Undefined if it is one only once it is filled. */
async function messagesOf(project: Project, file: string, text: string): Promise<Found | undefined> {
  const read = (source: string): unknown => {
    try {
      return extensionOf(file) === "json" ? parsedJson(source) : dataIn(file, source);
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  };
  const messages = read(text);
  if (!Array.isArray(messages)) return undefined;
  const links = new Map<unknown, { file: string; text: string }>();
  for (const [written] of JSON.stringify(messages).matchAll(/(?<=[:,[])"file:\/\/(?:[^"\\]|\\.)*"/g)) {
    const link = JSON.parse(written) as string;
    for (const source of await project.linked(link)) links.set(link, textFileOf(source));
  }
  const rawIn = (changed: Changed): string =>
    JSON.stringify(read(changed(file) ?? text) ?? null, (_, value: unknown) => {
      const linked = links.get(value);
      if (!linked) return value;
      const held = changed(linked.file) ?? linked.text;
      return /\.(?:json|ya?ml)$/.test(linked.file) ? dataIn(linked.file, held) : held;
    });

  const texts = (messages as Json[]).map(cellsIn).flatMap(({ role, content }, at) => {
    const parts = Array.isArray(content) ? content.map((part) => cellsIn(part).text) : [content];
    return parts.flatMap((part, place) => {
      const name = Array.isArray(content) ? `${at}.content.${place}.text` : `${at}.content`;
      return typeof part === "string"
        ? { name, part, isSystem: role === "system" || role === "developer" }
        : [];
    });
  });
  const main = texts.find(({ isSystem }) => isSystem) ?? texts[0];
  if (!main) return undefined;
  const linked = links.get(main.part);
  return {
    summary: summaryOf(linked?.text ?? main.part),
    target: linked ? { file: linked.file } : { file, name: main.name },
    rawIn,
  };
}

/** As it is written, where a dataset's own text would lose a fence around it. */
function textFileOf({ file, bytes }: Source): { file: string; text: string } {
  return { file: file.replaceAll(sep, "/"), text: fileText(file, bytes) };
}

function summaryOf(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > SUMMARY_LENGTH ? `${line.slice(0, SUMMARY_LENGTH).toWellFormed()}…` : line;
}
