export interface Generation {
  temperature?: number;
  maxOutputTokens?: number;
}

/** Models differ in the parameters that they take. We send only what was set, and learn from each refusal. */
export class RequestParameters {
  private readonly refused = new Set<string>();

  for({ temperature, maxOutputTokens }: Generation, more: object = {}): Record<string, unknown> {
    const wanted = {
      temperature,
      [this.refused.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: maxOutputTokens,
      ...more,
      stream_options: { include_usage: true },
    };
    return Object.fromEntries(
      Object.entries(wanted).filter(([name, value]) => value !== undefined && !this.refused.has(name)),
    );
  }

  /** Stops sending the parameter that an error rejects. Undefined if it rejects none of those that were `sent`. */
  adaptTo(error: string, sent: Record<string, unknown>): { parameter: string; isNew: boolean } | undefined {
    if (!/unsupported|not support|unknown|unrecognized|not (permitted|allowed)|deprecated/i.test(error))
      return undefined;
    const parameter = ["max_tokens", "temperature", "stream_options"].find(
      (name) => name in sent && error.includes(name),
    );
    if (!parameter) return undefined;
    const isNew = !this.refused.has(parameter);
    this.refused.add(parameter);
    return { parameter, isNew };
  }
}
