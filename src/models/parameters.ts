import type { CallOptions } from "./chatModel";

export interface Generation {
  temperature?: number;
  maxOutputTokens?: number;
  timeoutSeconds?: number;
}

/** Reasoning models and busy local servers can be silent for minutes before their first word. */
export const SILENCE_SECONDS = 290;

const REFUSAL = /unsupported|not support|unknown|unrecognized|not (permitted|allowed)|deprecated/i;
const LOWER_CAP = /max_(?:completion_)?tokens[^]*?(?:at most|>|<=|less than or equal to) `?(\d+)/i;

/** Models differ in the parameters that they take. We send only what was set, and learn from each refusal. */
export class RequestParameters {
  private readonly refused = new Set<string>();
  private mostTokens = Infinity;

  for(
    { temperature, maxOutputTokens }: Generation,
    { sampling, outputSchema, replyForm, tools }: CallOptions = {},
  ): Record<string, unknown> {
    const wanted = {
      temperature,
      [this.refused.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]:
        maxOutputTokens && Math.min(maxOutputTokens, this.mostTokens),
      ...sampling,
      tools: tools?.map((tool) => ({ type: "function", function: tool })),
      response_format: formatOf(outputSchema ?? (this.refused.has("replyForm") ? undefined : replyForm)),
      stream_options: { include_usage: true },
    };
    return Object.fromEntries(
      Object.entries(wanted).filter(([name, value]) => value !== undefined && !this.refused.has(name)),
    );
  }

  /** Changes what an error rejects, and says how. Undefined if it rejects nothing that was `sent` and can go. */
  adaptTo(
    error: string,
    sent: Record<string, unknown>,
    { outputSchema }: CallOptions = {},
  ): { change: string; isNew: boolean } | undefined {
    const cap = Number(LOWER_CAP.exec(error)?.[1]);
    if (cap > 0 && cap < Number(sent.max_tokens ?? sent.max_completion_tokens)) {
      const isNew = cap < this.mostTokens;
      this.mostTokens = Math.min(cap, this.mostTokens);
      return { change: `writes at most ${cap} tokens, so no more are asked for`, isNew };
    }
    const isForm = !outputSchema && "response_format" in sent && /response_format|json_schema/.test(error);
    const parameter = isForm
      ? "response_format"
      : ["max_tokens", "temperature", "stream_options"].find(
          (name) => name in sent && error.includes(name) && REFUSAL.test(error),
        );
    if (!parameter) return undefined;
    const key = isForm ? "replyForm" : parameter;
    const isNew = !this.refused.has(key);
    this.refused.add(key);
    return { change: `refuses ${parameter}, so it is no longer sent`, isNew };
  }
}

function formatOf(schema: object | undefined): object | undefined {
  return schema && { type: "json_schema", json_schema: { name: "output", schema } };
}
