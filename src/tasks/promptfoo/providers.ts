import type { Json } from "../../record/row";
import { isRecord } from "../../text/json";
import { cellsIn, withNames, type Alternative, type Cells, type Project } from "./project";

export interface ProjectProvider extends Alternative {
  id: string;
  /** All that is written beside its id. */
  options: Cells;
}

/** A provider that we can call. */
export interface KnownProvider {
  /** One of ours. */
  provider: keyof typeof KINDS;
  model: string;
  api?: "chat" | "responses";
}

const same = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, name]));
const OPENAI = same(`temperature max_tokens max_completion_tokens max_output_tokens top_p presence_penalty
  frequency_penalty seed stop response_format tools tool_choice reasoning_effort reasoning verbosity service_tier user
  metadata store prompt_cache_key prompt_cache_retention`);

/** How promptfoo names each, what it calls the settings that we can send, and the variables of its defaults. */
const KINDS = {
  openai: { id: /^openai:(?:(chat|responses)(?::|$))?(.*)$/, sent: OPENAI, defaults: "OPENAI" },
  openrouter: {
    id: /^openrouter:()(.+)$/,
    sent: { ...OPENAI, ...same("transforms models route provider") },
    defaults: "OPENAI",
  },
  anthropic: {
    id: /^anthropic:(?:messages:)?()([^:]+)$/,
    sent: { ...same("temperature max_tokens top_p tools"), stop_sequences: "stop" },
    defaults: "ANTHROPIC",
  },
  gemini: {
    id: /^google:()(gemini[^:]*)$/,
    sent: { temperature: "temperature", maxOutputTokens: "max_tokens", topP: "top_p", stopSequences: "stop" },
    defaults: undefined,
  },
  ollama: {
    id: /^ollama:chat:()(.+)$/,
    sent: {
      ...same("temperature top_p seed stop presence_penalty frequency_penalty tools"),
      num_predict: "max_tokens",
    },
    defaults: undefined,
  },
};
const OTHER_OPENAI_APIS =
  /^openai:(?:completion|embeddings?|moderation|realtime|transcription|tts|speech|agents|chatkit|assistant|image|video|codex(?:-sdk|-app-server|-desktop)?)(?::|$)/;
/** These change no request's body. */
const BESIDE_THE_BODY = [
  ...[
    "model",
    "apiKey",
    "apiKeyEnvar",
    "apiKeyRequired",
    "apiBaseUrl",
    "apiHost",
    "omitDefaults",
    "passthrough",
  ],
  ...["cost", "inputCost", "outputCost", "maxRetries", "showThinking"],
];
const REASONS = /(?:^|[/:])(?:o[134]|gpt-5)/;
const DEFAULT_CAP = 1024;

export async function providersOf(project: Project): Promise<ProjectProvider[]> {
  const { providers, targets } = project.config;
  const listed = [await project.resolved(providers ?? targets ?? [])].flat(2);
  return withNames(
    listed.map((written) => {
      const cells = cellsIn(written);
      // It is its id alone, or has one, or is the only key above its options.
      const [key = "", under] = Object.entries(cells)[0] ?? [];
      const hasId = typeof cells.id === "string";
      const id = typeof written === "string" ? written : hasId ? (cells.id as string) : key;
      const options = hasId ? cells : cellsIn(under);
      return { id, options, summary: id, label: typeof options.label === "string" ? options.label : id };
    }),
  );
}

export function knownProviderOf({ id, options }: ProjectProvider): KnownProvider | undefined {
  for (const provider of Object.keys(KINDS) as (keyof typeof KINDS)[]) {
    const [isIt, api, named] = KINDS[provider].id.exec(id) ?? [];
    const model = named === "" ? cellsIn(options.config).model : named;
    if (isIt && typeof model === "string" && !OTHER_OPENAI_APIS.test(id))
      return { provider, model, ...((api === "chat" || api === "responses") && { api }) };
  }
  return undefined;
}

/**
 * What promptfoo sends beside the messages, by the names of chat completions. Throws at a setting that can't be sent.
 * @param model the one that is called, which the user may have chosen in the provider's place
 */
export function parametersOf(
  project: Project,
  { provider, api }: KnownProvider,
  config: Cells,
  model: string,
  env: NodeJS.ProcessEnv,
): Cells {
  const { sent, defaults } = KINDS[provider] as { sent: Record<string, string>; defaults?: string };
  const given = Object.entries(config).flatMap(([name, value]): [string, Json][] => {
    const ours = Object.hasOwn(sent, name) ? sent[name] : undefined;
    if (ours === undefined && !BESIDE_THE_BODY.includes(name))
      throw project.refusal(`the provider's setting ${name} is not supported.`);
    return ours === undefined || value === null ? [] : [[ours, value]];
  });
  const variable = (name: string): number | undefined => {
    const value = Number.parseFloat(env[`${defaults ?? ""}_${name.toUpperCase()}`] ?? "");
    return defaults && !Number.isNaN(value) ? value : undefined;
  };
  const hasDefaults = defaults !== undefined && !config.omitDefaults;
  const fromVariables = [
    "temperature",
    "max_tokens",
    "max_completion_tokens",
    "top_p",
    "presence_penalty",
    "frequency_penalty",
  ].flatMap((name) => (name in sent && variable(name) !== undefined ? [[name, variable(name)]] : []));
  const all = {
    ...(hasDefaults && { temperature: 0, max_tokens: DEFAULT_CAP }),
    ...(Object.fromEntries(fromVariables) as Cells),
    // The Responses API has a cap of its own name, and promptfoo reads no other for it.
    ...Object.fromEntries(given.filter(([name]) => api !== "responses" || !/^max_(?!output)/.test(name))),
  };
  const unsent = [
    ...(defaults === "OPENAI" && REASONS.test(model)
      ? ["temperature", "max_tokens"]
      : [
          "max_completion_tokens",
          "verbosity",
          "reasoning",
          ...(model.includes("gpt-oss") ? [] : ["reasoning_effort"]),
        ]),
    ...(provider === "anthropic" && "top_p" in all ? ["temperature"] : []),
    ...(api !== "responses" ? ["max_output_tokens"] : "max_output_tokens" in all ? ["max_tokens"] : []),
  ];
  const kept = Object.entries(all).filter(([name]) => !unsent.includes(name));
  return { ...Object.fromEntries(kept), ...(isRecord(config.passthrough) && config.passthrough) };
}
