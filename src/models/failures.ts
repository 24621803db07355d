import { APIConnectionError, APIError } from "openai";
import { CRASH_STATUSES, Failure, type FailureKind } from "../ledger/failure";
import { messageOf, NoCredit, Outage, Problem } from "../problem";
import { clip } from "../text/clip";
import { RequestRefused, TimedOut } from "./chatModel";
import type { Endpoint } from "./client";

const OVERFLOW =
  /context.(length|size|window|limit)|maximum (context|prompt length)|exceeds? the ((available )?context|maximum number of tokens)/i;
const TOO_LONG = /too (long|many tokens)/i;
/** OpenAI says this with a 429, of a request that is larger than a whole minute's allowance. */
const TOO_LARGE = /request too large/i;
/** Some say this with a 400, which would count against the row, and some with a 429, which would be retried. */
const NO_CREDIT =
  /insufficient_quota|credit balance is too low|reached your specified (workspace )?API usage limits|billing_(not_active|hard_limit)|budget has been exceeded|key limit exceeded/i;
/** A 429 for a quota of nothing, a day's quota or an empty account. The wait that it names is no help. */
const NO_QUOTA = /\b[Ll]imit:? 0(?!\.?\d)|PerDay|-per-day|[Ii]nsufficient balance/;
/** Gemini says this with a 400. */
const BAD_KEY = /API key (not valid|expired)|pass a valid API key/i;
/** OpenRouter refuses one request with a 403, which otherwise means the key. */
const FLAGGED = /flagged|moderation/i;
/** Some say this with a 400. */
const NO_MODEL = /model_(not_found|decommissioned)|not a valid model|invalid model name/i;
/** What an error inside a stream has in place of a 400. */
const INVALID = /invalid_(request_error|prompt)|content_filter/;
/** Ollama says this with a 500. */
const NO_MEMORY = /requires more system memory/i;
const LASTING_CONNECTION_FAULT = /certificate|wrong version number|invalid url|proxy response \(40[37]\)/i;
const STATED_WAIT = /(?:retry|try again) (?:in|after) (?:(\d+)h)?(?:(\d+)m(?!s))?(?:([\d.]+) ?s)?/i;
const SECRET_HEADER = /auth|key|token|secret/i;
const SHORTEST_REAL_KEY = 8;
const MESSAGE_LENGTH = 600;

export function failureOf(error: unknown, endpoint: Endpoint): Failure {
  if (error instanceof Failure) return error;
  const message = clip(withoutKeys(rootMessage(error), endpoint), MESSAGE_LENGTH);
  if (error instanceof APIConnectionError)
    return new Failure(LASTING_CONNECTION_FAULT.test(message) ? "unusable" : "transient", message);
  if (!isApiError(error)) return new Failure("transient", message, { maybeBilled: true });

  // An error inside a stream has no HTTP status, but may carry one as its code.
  const status = error.status ?? Number(error.code);
  const { details } = (error.error ?? {}) as { details?: unknown };
  const kind = kindOf(status, `${error.message} ${JSON.stringify([error.type, error.code, details])}`);
  return new Failure(kind, message, {
    maybeBilled: kind === "transient" && error.status === undefined,
    maybeRequest: kind === "transient" && (!status || CRASH_STATUSES.includes(status)),
    retryAfterMs: waitOf(error.headers?.get("retry-after") ?? "") ?? waitStatedIn(error.message),
  });
}

/** @param status NaN where there is none. @param said the whole error, with its codes and details */
export function kindOf(status: number, said: string): FailureKind {
  if (status === 402 || NO_CREDIT.test(said) || (status === 429 && NO_QUOTA.test(said))) return "credit";
  if (status === 401 || (status === 403 && !FLAGGED.test(said)) || BAD_KEY.test(said)) return "key";
  if ([404, 410].includes(status) || NO_MODEL.test(said)) return "missing";
  if ([405, 407, 501, 505].includes(status) || NO_MEMORY.test(said)) return "unusable";
  if (status === 413 || TOO_LARGE.test(said) || (!status && OVERFLOW.test(said))) return "too-long";
  const isRefused = status
    ? status >= 400 && status < 500 && ![408, 409, 429].includes(status)
    : INVALID.test(said);
  if (!isRefused) return "transient";
  return OVERFLOW.test(said) || TOO_LONG.test(said) ? "too-long" : "bad-request";
}

/** For an error of one of the editor's models. Undefined if it only says that the reply was cut off. */
export function editorFailureOf(error: unknown): Failure | undefined {
  const message = clip(messageOf(error), MESSAGE_LENGTH);
  const { code, name } = Object(error) as { code?: unknown; name?: unknown };
  if (/^Response (got filtered|too long)/.test(message)) return undefined;
  if (code === "NoPermissions") return new Failure("key", message);
  if (code === "NotFound") return new Failure("missing", message);
  if (code === "Blocked" || name === "ChatQuotaExceeded") return new Failure("credit", message);
  if (name === "ChatRateLimited") return new Failure("transient", message);
  if (/token limit/i.test(message)) return new Failure("too-long", message);
  if (/filtered|tools per request|invalid JSON for tool call/i.test(message))
    return new Failure("bad-request", message);
  const status = Number(/Request Failed: (\d{3})/.exec(message)?.[1]);
  return new Failure(kindOf(status, message), message, { maybeRequest: CRASH_STATUSES.includes(status) });
}

/** What a model throws for a failure. @param who such as `The task model (provider/name)` */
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
      return new NoCredit(`${who} has no credit left, or no quota: ${message}`, otherModel);
    case "missing":
      return new Problem("system", `${who} was not found${at}: ${message}`, otherModel);
    case "unusable":
      return new Problem("system", `${who} can't be used${at}: ${message}`, otherModel);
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

/** Such as "Please try again in 7m12s". */
function waitStatedIn(message: string): number | undefined {
  const [, hours = 0, minutes = 0, seconds = 0] = STATED_WAIT.exec(message) ?? [];
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 || undefined;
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
