import { conversationIn } from "../datasets/conversation";
import type { Message } from "../models/chatModel";
import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import { bodyStartOf } from "../targets/formats";
import { ROLE_LINE } from "./keptParts";
import { isRecord } from "../text/json";
import { inSnakeCase, parsedYaml, settingsIn, type PromptFile, type Settings } from "./promptFiles";

const IMAGE = /!\[[^\]\n]*\]\(([^\s)]+)[^)\n]*\)/;

/**
 * A `.prompty` file's header, in either of its two generations.
 * @param readBeside gives the text of a file that the header links to
 */
export async function promptyOf(
  file: string,
  source: string,
  readBeside: (name: string) => Promise<string>,
): Promise<PromptFile> {
  const header = settingsIn(parsedYaml(file, source.slice(0, bodyStartOf(source)).replace(/---\s*$/, "")));
  const model = settingsIn(header.model);
  const isSecond = Array.isArray(header.inputs) || "id" in model || "options" in model;
  const linked = async (value: Json | undefined): Promise<Settings> =>
    settingsIn(await resolved(value, file, readBeside));

  const { additionalProperties, maxOutputTokens, stopSequences, ...options } = await linked(model.options);
  const parameters = {
    ...(await linked(model.parameters)),
    ...inSnakeCase({ ...options, maxCompletionTokens: maxOutputTokens, stop: stopSequences }),
    ...settingsIn(additionalProperties),
  };
  const inputs = inputsOf(header.inputs);
  const sample =
    typeof header.sample === "string" && !header.sample.startsWith("$")
      ? `\${file:${header.sample}}`
      : header.sample;
  const defaults = inputs.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  const threads = inputs.filter(({ kind }) => kind === "thread").map(({ name }) => name);
  return {
    syntax: /mustache/i.test(JSON.stringify(header.template ?? "")) ? "mustache" : "jinja",
    parameters: Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== undefined)),
    defaults: { ...Object.fromEntries(defaults), ...(await linked(sample)) } as Record<string, Json>,
    split: (rendered) => messagesIn(rendered, isSecond, file),
    shaped: (name, value) => (threads.includes(name) ? withRoleLines(value) : value),
    unmet: {
      ...(header.tools && { tools: "tools" }),
      ...(isSecond && header.outputs && { outputSchema: "outputs" }),
    },
  };
}

/** A list with names, or a record by name, where a bare value is the default. */
function inputsOf(inputs: Json | undefined): Settings[] {
  if (Array.isArray(inputs)) return inputs.map(settingsIn);
  return Object.entries(settingsIn(inputs)).map(([name, input]) => ({
    name,
    ...(isRecord(input) ? input : { default: input }),
  }));
}

/** `${file:NAME}` stands for that file's data. The environment is not read, since a stranger's file could ask for a key. */
async function resolved(
  value: Json | undefined,
  file: string,
  readBeside: (name: string) => Promise<string>,
): Promise<unknown> {
  if (isRecord(value)) {
    const fields = Object.entries(value).map(async ([name, field]) => [
      name,
      await resolved(field, file, readBeside),
    ]);
    return Object.fromEntries(await Promise.all(fields));
  }
  const [link, kind, name = ""] = (typeof value === "string" && /^\$\{(file|env):(.+)\}$/.exec(value)) || [];
  if (kind === "env")
    throw problemInFile(
      file,
      undefined,
      `${link} is not read from the environment. Write the value itself there.`,
    );
  return kind ? parsedYaml(name, await readBeside(name)) : value;
}

/** A line such as `user:` starts a message. Prompty looks for them after rendering, so that a loop can write some. */
function messagesIn(rendered: string, isSecond: boolean, file: string): Message[] | undefined {
  const [opening = "", ...parts] = rendered.split(ROLE_LINE);
  if (parts.length === 0) return undefined;
  return ["system", opening, ...parts].flatMap((name, at, all) => {
    const written = all[at + 1] ?? "";
    if (at % 2 === 1 || written.trim() === "") return [];
    const role =
      (["user", "assistant", "developer"] as const).find((one) => one === name.toLowerCase()) ?? "system";
    return isSecond
      ? { role, content: written.replace(/^\n+|\n+$/g, "") }
      : withImages(role, written.trim(), file);
  });
}

/** The first generation sends a Markdown image as an image. */
function withImages(role: Message["role"], content: string, file: string): Message {
  const pieces = content.split(IMAGE);
  if (pieces.length === 1) return { role, content };
  const parts = pieces.flatMap((piece, at): NonNullable<Message["parts"]> => {
    if (at % 2 === 0) return piece.trim() ? [{ type: "text", text: piece.trim() }] : [];
    if (/^(?:https?|data):/.test(piece)) return [{ type: "image_url", image_url: { url: piece } }];
    throw problemInFile(
      file,
      undefined,
      `the image ${piece} can't be sent from a file. Give its address or a data: URL`,
    );
  });
  return {
    role,
    parts,
    content: pieces
      .filter((_, at) => at % 2 === 0)
      .join("\n")
      .trim(),
  };
}

function withRoleLines(thread: Json): Json {
  const { turns = [], answer } = conversationIn(thread) ?? {};
  return [...turns, ...(answer ? [answer] : [])]
    .map(({ role, content }) => `${role}:\n${content}`)
    .join("\n");
}
