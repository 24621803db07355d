import { APIConnectionError, APIError } from "openai";
import { messageOf, Problem } from "../problem";
import { clip } from "../text/clip";
import type { Endpoint } from "./client";

/** A failed request, by what should happen next. */
export interface Failure {
  kind: "transient" | "too-long" | "bad-request" | "key" | "credit" | "missing";
  message: string;
  /** Whether the provider may have done the work, and so may bill it. */
  maybeBilled: boolean;
  retryAfterMs?: number;
}

const TOO_LONG =
  /context.(length|size|window)|maximum context|too (long|many tokens)|exceeds? the (available )?context/i;
const MESSAGE_LENGTH = 600;

export function failureOf(error: unknown, { key }: Endpoint): Failure {
  const text = rootMessage(error);
  const message = clip(key ? text.replaceAll(key, "[key]") : text, MESSAGE_LENGTH);
  if (error instanceof APIConnectionError) return { kind: "transient", message, maybeBilled: false };
  if (!isApiError(error)) return { kind: "transient", message, maybeBilled: true };

  // An error inside a stream has no HTTP status, but may carry one as its code.
  const status = error.status ?? Number(error.code);
  const refused = { message, maybeBilled: false };
  if (status === 401 || status === 403) return { kind: "key", ...refused };
  if (status === 402 || error.type === "insufficient_quota") return { kind: "credit", ...refused };
  if (status === 404) return { kind: "missing", ...refused };
  if (status >= 400 && status < 500 && ![408, 409, 429].includes(status)) {
    return { kind: status === 413 || TOO_LONG.test(message) ? "too-long" : "bad-request", ...refused };
  }
  const retryAfter = Number(error.headers?.get("retry-after") ?? NaN);
  return {
    kind: "transient",
    message,
    maybeBilled: error.status === undefined,
    retryAfterMs: retryAfter >= 0 ? retryAfter * 1000 : undefined,
  };
}

/** @param who such as `The task model (openai/gpt-5)` */
export function problemOf(failure: Failure, who: string, { provider, key }: Endpoint): Problem {
  const problem = (cause: string, remedy: Problem["remedy"]): Problem =>
    new Problem("system", `${who} ${cause}: ${failure.message}`, remedy);
  switch (failure.kind) {
    case "key":
      return problem(key ? "refused the key" : "needs a key", { action: "setKey", provider: provider.name });
    case "credit":
      return problem("has no credit left", { action: "chooseModels" });
    case "missing":
      return problem(`was not found at ${provider.baseUrl}`, { action: "chooseModels" });
    default:
      return problem(`gave no answer at ${provider.baseUrl}`, { action: "chooseModels" });
  }
}

function isApiError(error: unknown): error is APIError {
  return error instanceof APIError;
}

/** "Connection error" and "fetch failed" say nothing: the reason is at the end of the chain of causes. */
function rootMessage(error: unknown): string {
  const cause: unknown =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return cause === undefined ? messageOf(error) : rootMessage(cause);
}
