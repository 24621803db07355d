import { APIConnectionError, APIError } from "openai";
import { Failure, type FailureKind } from "../ledger/failure";
import { messageOf, NoCredit, Outage, Problem } from "../problem";
import { clip } from "../text/clip";
import { RequestRefused, TimedOut } from "./chatModel";
import type { Endpoint } from "./client";

const OVERFLOW = /context.(length|size|window)|maximum context|exceeds? the (available )?context/i;
const TOO_LONG = /too (long|many tokens)/i;
/** Anthropic says this with a 400, which would count against the row. */
const NO_CREDIT = /credit balance is too low|reached your specified (workspace )?API usage limits/i;
/** Gemini says this with a 400. */
const BAD_KEY = /API key (not valid|expired)|pass a valid API key/i;
/** OpenRouter refuses one request with a 403, which otherwise means the key. */
const FLAGGED = /flagged|moderation/i;
const SECRET_HEADER = /auth|key|token|secret/i;
const SHORTEST_REAL_KEY = 8;
const MESSAGE_LENGTH = 600;

export function failureOf(error: unknown, endpoint: Endpoint): Failure {
  if (error instanceof Failure) return error;
  const message = clip(withoutKeys(rootMessage(error), endpoint), MESSAGE_LENGTH);
  if (error instanceof APIConnectionError) return new Failure("transient", message);
  if (!isApiError(error)) return new Failure("transient", message, { maybeBilled: true });
  if ([error.type, error.code].includes("insufficient_quota")) return new Failure("credit", message);

  // An error inside a stream has no HTTP status, but may carry one as its code.
  const kind = kindOf(error.status ?? Number(error.code), message);
  return new Failure(kind, message, {
    maybeBilled: kind === "transient" && error.status === undefined,
    retryAfterMs: waitOf(error.headers?.get("retry-after") ?? /retry in ([\d.]+)s/.exec(message)?.[1] ?? ""),
  });
}

/** @param status NaN where there is none */
export function kindOf(status: number, message: string): FailureKind {
  if (status === 401 || (status === 403 && !FLAGGED.test(message)) || BAD_KEY.test(message)) return "key";
  if (status === 402 || NO_CREDIT.test(message)) return "credit";
  if (status === 404) return "missing";
  if (status >= 400 && status < 500 && ![408, 409, 429].includes(status))
    return status === 413 || OVERFLOW.test(message) || TOO_LONG.test(message) ? "too-long" : "bad-request";
  return !status && OVERFLOW.test(message) ? "too-long" : "transient";
}

/** What a model throws for a failure. @param who such as `The task model (openai/gpt-5)` */
export function errorOf({ kind, message }: Failure, who: string, { provider, key }: Endpoint): Error {
  const at = provider.baseUrl && ` at ${provider.baseUrl}`;
  const otherModel = { action: "chooseModels" } as const;
  switch (kind) {
    case "bad-request":
    case "too-long":
      return new RequestRefused(`${who} refused the request: ${message}`, kind === "too-long");
    case "key":
      return provider.kind
        ? new Problem("system", `${who} may not be used: ${message}`, otherModel)
        : new Problem("system", `${who} ${key ? "refused the key" : "needs a key"}: ${message}`, {
            action: "setKey",
            provider: provider.name,
          });
    case "credit":
      return new NoCredit(`${who} has no credit left: ${message}`, otherModel);
    case "missing":
      return new Problem("system", `${who} was not found${at}: ${message}`, otherModel);
    case "stalled":
      return new TimedOut(`${who} gave no answer${at}: ${message}`, otherModel);
    case "transient":
      return new Outage(`${who} gave no answer${at}: ${message}`, otherModel);
  }
}

/** Retry-After holds seconds or a date. */
export function waitOf(header: string): number | undefined {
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
export function rootMessage(error: unknown): string {
  const cause: unknown =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return cause === undefined ? messageOf(error) : rootMessage(cause);
}
