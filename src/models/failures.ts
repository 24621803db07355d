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

const OVERFLOW = /context.(length|size|window)|maximum context|exceeds? the (available )?context/i;
const TOO_LONG = /too (long|many tokens)/i;
/** Some providers say this with a 400, which would count against the row. */
const NO_CREDIT = /credit balance is too low/i;
const SECRET_HEADER = /auth|key|token|secret/i;
const SHORTEST_REAL_KEY = 8;
const MESSAGE_LENGTH = 600;

export function failureOf(error: unknown, endpoint: Endpoint): Failure {
  const message = clip(withoutKeys(rootMessage(error), endpoint), MESSAGE_LENGTH);
  if (error instanceof APIConnectionError) return { kind: "transient", message, maybeBilled: false };
  if (!isApiError(error)) return { kind: "transient", message, maybeBilled: true };

  // An error inside a stream has no HTTP status, but may carry one as its code.
  const status = error.status ?? Number(error.code);
  const refused = { message, maybeBilled: false };
  if (status === 401 || status === 403) return { kind: "key", ...refused };
  if (status === 402 || [error.type, error.code].includes("insufficient_quota") || NO_CREDIT.test(message))
    return { kind: "credit", ...refused };
  if (status === 404) return { kind: "missing", ...refused };
  if (status >= 400 && status < 500 && ![408, 409, 429].includes(status)) {
    const tooLong = status === 413 || OVERFLOW.test(message) || TOO_LONG.test(message);
    return { kind: tooLong ? "too-long" : "bad-request", ...refused };
  }
  if (!status && OVERFLOW.test(message)) return { kind: "too-long", ...refused };
  return {
    kind: "transient",
    message,
    maybeBilled: error.status === undefined,
    retryAfterMs: waitOf(error.headers?.get("retry-after") ?? ""),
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

/** Retry-After holds seconds or a date. */
function waitOf(header: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
  const date = header.endsWith("GMT") ? Date.parse(header) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

function withoutKeys(text: string, { provider, key }: Endpoint): string {
  const inHeaders = Object.entries(provider.headers ?? {}).flatMap(([name, value]) =>
    SECRET_HEADER.test(name) ? value.trim().split(" ").slice(-1) : [],
  );
  return [key ?? "", ...inHeaders].reduce(
    (shown, secret) =>
      secret.length >= SHORTEST_REAL_KEY
        ? shown.replaceAll(secret, "[key]")
        : // A local server's stand-in key, such as "x", is also part of words that we must read.
          shown.replace(/[\w-]+/g, (word) => (word === secret ? "[key]" : word)),
    text,
  );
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
