import type { CallOptions } from "./chatModel";
import { strictSchemaOf } from "./strictSchema";

export interface Generation {
  temperature?: number;
  maxOutputTokens?: number;
  timeoutSeconds?: number;
  /** By the names that the endpoint knows. They override the settings above. */
  parameters?: Readonly<Record<string, unknown>>;
  api?: Api;
}

type Api = "chat" | "responses";

/** A request but for its model and messages. */
export interface RequestForm {
  api: Api;
  /** By the names of chat completions, whatever the API. */
  body: Record<string, unknown>;
  /** The most tokens that the reply may have, if anything says. */
  cap: number | undefined;
  isStrict: boolean;
  /** Its tools and schema were written for the Responses API, and rely on that API's defaults. */
  isForResponses: boolean;
}

/** Reasoning models and busy local servers can be silent for minutes before their first word. */
export const SILENCE_SECONDS = 290;

export const CAP_NAMES = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
const REFUSAL =
  /unsupported|not support|unknown|unrecognized|not (permitted|allowed)|deprecated|must be verified/i;
const LOWER_CAP = /max_(?:completion_|output_)?tokens[^]*?(?:at most|>|<=|less than or equal to) `?(\d+)/i;
const NEEDS_RESPONSES =
  /v1\/responses|responses API|not a chat model|chatCompletion operation does not work/i;
/** Anthropic's complaints, which also come through gateways. */
const NEEDS_STRICT = /json_schema\.strict|output_(config\.)?format\.schema/;

/** Models differ in the requests that they take. We send only what was set, and learn from each refusal. */
export class RequestParameters {
  private readonly refused = new Set<string>();
  private mostTokens = Infinity;
  private api: Api;

  /** @param isStrict the endpoint takes only strict schemas */
  constructor(
    private readonly generation: Generation,
    private isStrict: boolean,
  ) {
    this.api = generation.api ?? "chat";
  }

  for({ sampling = {}, outputSchema, replyForm, tools, api }: CallOptions): RequestForm {
    const { temperature, maxOutputTokens, parameters = {} } = this.generation;
    const capIn = (given: typeof parameters): string | undefined =>
      CAP_NAMES.find((name) => typeof given[name] === "number");
    const givenName = capIn(parameters) ?? capIn(sampling) ?? "max_tokens";
    const capName = this.refused.has(givenName) ? "max_completion_tokens" : givenName;
    const asked = (sampling[capIn(sampling) ?? ""] ?? parameters[givenName] ?? maxOutputTokens) as
      number | undefined;
    const cap = asked && Math.min(asked, this.mostTokens);
    const stream = parameters.stream !== false && !this.refused.has("stream");
    const wanted: Record<string, unknown> = {
      temperature,
      response_format: this.formatOf(this.refused.has("replyForm") ? undefined : replyForm),
      stream_options: { include_usage: true },
      ...parameters,
      ...sampling,
      ...(tools && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
      ...(outputSchema && { response_format: this.formatOf(outputSchema) }),
      ...(!stream && { stream_options: undefined }),
      ...Object.fromEntries(CAP_NAMES.map((name) => [name, undefined])),
      [capName]: cap,
    };
    const sent = Object.entries(wanted).filter(
      ([name, value]) => value !== undefined && !this.refused.has(name),
    );
    const asProgram = this.generation.api || this.refused.has("api") ? undefined : api;
    return {
      api: asProgram ?? this.api,
      body: { ...Object.fromEntries(sent), stream },
      cap,
      isStrict: this.isStrict,
      isForResponses: api === "responses",
    };
  }

  /** Learns from an error. Returns what it changed in words, or undefined if it can change nothing more. */
  adaptTo(
    error: string,
    { api, body, cap, isStrict }: RequestForm,
    { replyForm, outputSchema }: CallOptions,
  ): string | undefined {
    const { parameters = {} } = this.generation;
    if (api === "chat" && !this.generation.api && NEEDS_RESPONSES.test(error)) {
      this.api = "responses";
      return "needs the Responses API, so that is used";
    }
    if (api === "responses" && this.api === "chat" && error.startsWith("404")) {
      this.refused.add("api");
      return "has no Responses API, so chat completions is used";
    }
    const most = Number(LOWER_CAP.exec(error)?.[1]);
    if (most > 0 && most < Number(cap)) {
      this.mostTokens = Math.min(most, this.mostTokens);
      return `writes at most ${most} tokens, so no more are asked for`;
    }
    if ("response_format" in body && !isStrict && NEEDS_STRICT.test(error)) {
      this.isStrict = true;
      return "takes only strict schemas, so it is sent those";
    }
    const isForm =
      replyForm && "response_format" in body && !outputSchema && !("response_format" in parameters);
    if (isForm && /response_format|schema|text\.format/.test(error)) {
      this.refused.add("replyForm");
      return "refuses response_format, so it is no longer sent";
    }
    const dispensable = ["max_tokens", "stream_options", "stream"];
    if (!("temperature" in parameters)) dispensable.push("temperature");
    const name = dispensable.find(
      (one) => body[one] !== undefined && body[one] !== false && isNamedIn(error, one) && REFUSAL.test(error),
    );
    if (name === undefined) return undefined;
    this.refused.add(name);
    return name === "stream"
      ? "may not stream, so it answers whole"
      : `refuses ${name}, so it is no longer sent`;
  }

  /** The one of the user's own parameters that an error names. */
  blamedBy(error: string): string | undefined {
    return Object.keys(this.generation.parameters ?? {}).find((name) => isNamedIn(error, name));
  }

  private formatOf(schema: object | undefined): object | undefined {
    if (!schema) return undefined;
    const form = this.isStrict ? { strict: true, schema: strictSchemaOf(schema) } : { schema };
    return { type: "json_schema", json_schema: { name: "output", ...form } };
  }
}

/** The Responses API writes `reasoning_effort` as `reasoning.effort`. */
function isNamedIn(error: string, name: string): boolean {
  return error.split(/[^\w.]+/).some((path) => [path.replace(".", "_"), ...path.split(".")].includes(name));
}
