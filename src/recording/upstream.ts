import type { IncomingHttpHeaders } from "node:http";
import type { Endpoint } from "../models/client";
import type { Price } from "../models/prices";
import { isRecord } from "../text/json";
import type { Api } from "./wire";

export const SDKS = ["openai", "anthropic"] as const;
export type Sdk = (typeof SDKS)[number];

export interface RecorderOptions {
  /** The program's own environment. */
  env: NodeJS.ProcessEnv;
  /** Where each SDK would have sent its requests. */
  addresses: Record<Sdk, string>;
  priceOf: (sdk: Sdk, model: string) => Promise<Price | undefined>;
  /** The model that answers in the place of any that the program asks for. */
  swap?: {
    endpoint: Endpoint;
    model: string;
    price?: Price;
    temperature?: number;
    maxOutputTokens?: number;
    parameters?: Record<string, unknown>;
  };
}

/** A program's request, as it goes on to a provider. */
export interface Onward {
  url: string;
  headers: Headers;
  /** Where it is not the program's own, byte for byte. */
  body?: Record<string, unknown>;
}

/** These are of one connection, or are set anew by `fetch`. */
const OWN_TO_A_HOP =
  /^(?:host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|expect|upgrade|te|proxy-.*)$/;
const CAPS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

/** Unchanged, with the program's own key. */
export function passedOn(address: string, route: string, given: IncomingHttpHeaders): Onward {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given))
    if (value !== undefined && !OWN_TO_A_HOP.test(name)) headers.set(name, [value].flat().join(", "));
  return { url: address.replace(/\/+$/, "") + route, headers };
}

/** To the task's model, with that provider's key. The program's own key goes nowhere. */
export function swapped(
  {
    endpoint: { provider, key },
    model,
    temperature,
    maxOutputTokens,
    parameters,
  }: NonNullable<RecorderOptions["swap"]>,
  api: Api,
  request: Record<string, unknown>,
  given: IncomingHttpHeaders,
): Onward {
  const headers = new Headers({ "content-type": "application/json", ...provider.headers });
  for (const name of ["anthropic-version", "anthropic-beta"])
    if (typeof given[name] === "string") headers.set(name, given[name]);
  const isNative = api === "messages" && provider.name === "anthropic";
  if (key) headers.set(isNative ? "x-api-key" : "authorization", isNative ? key : `Bearer ${key}`);

  const usual =
    api === "responses"
      ? "max_output_tokens"
      : provider.name === "openai"
        ? "max_completion_tokens"
        : "max_tokens";
  const cap = CAPS.find((name) => name in request) ?? usual;
  const body = {
    ...request,
    ...(temperature !== undefined && { temperature }),
    ...(maxOutputTokens !== undefined && { [cap]: maxOutputTokens }),
    ...parameters,
    model,
  };
  return { url: `${provider.baseUrl.replace(/\/+$/, "")}/${api}`, headers, body };
}

export function capOf(request: unknown): number {
  const caps = CAPS.map((name) => isRecord(request) && request[name]);
  return caps.find((cap) => typeof cap === "number") ?? Infinity;
}

/** A provider's error may quote the key that it was sent. */
export function withoutKeys(text: string, { headers }: Onward): string {
  const keys: string[] = [];
  headers.forEach((value, name) => {
    if (/auth|key|token|secret|cookie/.test(name)) keys.push(value.split(" ").at(-1) ?? "");
  });
  // A stand-in such as "x" is also a part of ordinary words.
  return keys.reduce((shown, key) => (key.length < 4 ? shown : shown.replaceAll(key, "[key]")), text);
}
