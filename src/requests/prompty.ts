import { problemInFile } from "../problem";
import type { Json } from "../record/row";
import { bodyStartOf } from "../targets/formats";
import { isRecord } from "../text/json";
import { inSnakeCase, parsedYaml, settingsIn, type PromptFile, type Settings } from "./promptFiles";
import { markedInput, newerMessagesIn, olderMessagesIn, withOneSystemTurn } from "./promptyMessages";
import { namedIn, responseFormatOf, toolsOf } from "./promptySchemas";

/** The options that Prompty sends to chat completions alone. */
const NOT_FOR_RESPONSES = [
  "frequency_penalty",
  "presence_penalty",
  "seed",
  "top_k",
  "stop",
  "parallel_tool_calls",
];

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
  const isSecond =
    typeof header.model === "string" ||
    Array.isArray(header.inputs) ||
    namedIn(header.inputs).some(hasKind) ||
    ["id", "options", "apiType"].some((key) => key in model);
  const linked = async (value: Json | undefined): Promise<Settings> =>
    settingsIn(await resolved(value, file, readBeside));

  const listed = async (value: Json | undefined): Promise<Settings[]> =>
    namedIn((await resolved(value, file, readBeside)) as Json | undefined);
  const inputs = await listed(header.inputs);
  // A tool of another kind is not sent, and may well take a key from the environment.
  const tools = await listed(
    typeof header.tools === "string" ? header.tools : (namedIn(header.tools).filter(maySend) as Json[]),
  );
  const outputs = isSecond ? await listed(header.outputs) : [];
  const isResponses = model.apiType === "responses";
  const parameters = {
    ...(await linked(model.parameters)),
    ...parametersOf(await linked(model.options), isResponses),
    ...(outputs.length > 0 && { response_format: responseFormatOf(outputs) }),
  };
  const sample =
    typeof header.sample === "string" && !header.sample.startsWith("$")
      ? `\${file:${header.sample}}`
      : header.sample;
  const defaults = inputs.flatMap(({ name, default: value }) => (value === undefined ? [] : [[name, value]]));
  const functions = toolsOf(tools);
  return {
    syntax: /mustache/i.test(JSON.stringify(header.template ?? "")) ? "mustache" : "jinja",
    parameters,
    tools: functions.length > 0 ? functions : undefined,
    api: isResponses ? "responses" : undefined,
    defaults: { ...Object.fromEntries(defaults), ...(await linked(sample)) } as Record<string, Json>,
    split: (rendered) => {
      const messages = isSecond ? newerMessagesIn(rendered) : olderMessagesIn(rendered, file);
      return isResponses ? withOneSystemTurn(messages) : messages;
    },
    shaped: (name, value) => markedInput(inputs.find((input) => input.name === name)?.kind, value),
    unmet: {
      ...(!tools.every(hasKind) && { tools: "tools" }),
      ...(!outputs.every(hasKind) && { outputSchema: "outputs" }),
    },
  };
}

/** The previews of the second generation had other words for it. */
function hasKind({ kind }: Settings): boolean {
  return kind !== undefined;
}

function maySend(tool: Settings): boolean {
  return tool.kind === "function" || !hasKind(tool);
}

/** The newer options by the names that an endpoint knows. */
function parametersOf(options: Settings, isResponses: boolean): Settings {
  const { additionalProperties, maxOutputTokens, stopSequences, allowMultipleToolCalls, ...others } = options;
  const own = Object.entries({
    ...inSnakeCase(others),
    max_completion_tokens: maxOutputTokens,
    stop: Array.isArray(stopSequences) && stopSequences.length === 0 ? undefined : stopSequences,
    parallel_tool_calls: allowMultipleToolCalls,
  }).filter(([name, value]) => value !== undefined && !(isResponses && NOT_FOR_RESPONSES.includes(name)));
  return { ...settingsIn(additionalProperties), ...Object.fromEntries(own) };
}

/** `${file:NAME}` stands for that file's data. The environment is not read, since a stranger's file could ask for a key. */
async function resolved(
  value: Json | undefined,
  file: string,
  readBeside: (name: string) => Promise<string>,
): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map((item) => resolved(item, file, readBeside)));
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
  if (!kind) return value;
  const text = await readBeside(name);
  return /\.(?:json|ya?ml)$/i.test(name) ? parsedYaml(name, text) : text;
}
