import { CORE_SCHEMA, load } from "js-yaml";
import { conversationIn } from "../datasets/conversation";
import type { CallOptions, Message } from "../models/chatModel";
import { messageOf, problemInFile } from "../problem";
import type { Json } from "../record/row";
import { isChatFile } from "../targets/fileKinds";
import { isRecord, parsedJson } from "../text/json";
import type { PromptFormat } from "./promptTemplate";
import type { SyntaxName } from "./syntax";

/** All that a prompt's file says of the request, beside the text that is optimized. */
export interface PromptFile extends Omit<PromptFormat, "syntax">, Pick<CallOptions, "tools" | "api"> {
  syntax?: SyntaxName;
  messages?: Message[];
  parameters?: CallOptions["sampling"];
  /** What it sets that we can't send, by the task's setting that can stand in. */
  unmet?: Partial<Record<"tools" | "outputSchema", string>>;
}

export type Settings = Record<string, Json | undefined>;

/** A `.prompt.yml`, as GitHub's `gh models` sends it, or any JSON or YAML with a list of messages. */
export function chatFileOf(file: string, source: string): PromptFile {
  const root = parsedYaml(file, source);
  const { messages: listed, modelParameters, responseFormat, jsonSchema } = settingsIn(root);
  const { turns, answer } = conversationIn(listed ?? root) ?? {};
  const messages = turns && [...turns, ...(answer ? [answer] : [])];
  if (!isChatFile(file)) return { messages };

  const schema = typeof jsonSchema === "string" ? parsedJson(jsonSchema) : jsonSchema;
  if (responseFormat === "json_schema" && !(isRecord(schema) && isRecord(schema.schema)))
    throw problemInFile(file, undefined, "its jsonSchema must be JSON with a name and a schema.");
  const format = { type: responseFormat, ...(responseFormat === "json_schema" && { json_schema: schema }) };
  const parameters = {
    ...inSnakeCase(settingsIn(modelParameters)),
    ...(responseFormat && responseFormat !== "text" && { response_format: format }),
  };
  return { messages, parameters, syntax: "plain" };
}

/** With YAML's own reading of numbers, since a parameter of `1.0` is no text. */
export function parsedYaml(file: string, source: string): unknown {
  try {
    return load(source, { schema: CORE_SCHEMA });
  } catch (error) {
    throw problemInFile(file, undefined, `this is not valid YAML: ${messageOf(error).split("\n")[0] ?? ""}.`);
  }
}

export function settingsIn(value: unknown): Settings {
  return isRecord(value) ? (value as Settings) : {};
}

export function inSnakeCase(settings: Settings): Settings {
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );
}
