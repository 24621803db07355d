import assert from "node:assert/strict";
import { APIConnectionError, APIError } from "openai";
import { editorFailureOf, failureOf } from "../../../src/models/failures";

const provider = { name: "lab", baseUrl: "http://lab.invalid/v1" };
const endpoint = { provider, key: undefined };
const apiError = (status: number | undefined, body: object, headers = {}) =>
  new APIError(status, body, undefined, new Headers(headers));

describe("failureOf", () => {
  // An error inside a stream has no status.
  const kinds: [number | undefined, object, string][] = [
    [401, { message: "Who are you?" }, "key"],
    [403, { message: "Not for you" }, "key"],
    [402, { message: "Pay up" }, "credit"],
    [429, { message: "Check your plan", type: "insufficient_quota" }, "credit"],
    [429, { message: "Check your plan", code: "insufficient_quota" }, "credit"],
    [400, { message: "Your credit balance is too low to access the API" }, "credit"],
    [404, { message: "No such model" }, "missing"],
    [400, { message: "The request exceeds the available context size" }, "too-long"],
    [413, { message: "Entity too large" }, "too-long"],
    [undefined, { message: "The input exceeds the context window", code: "too_big" }, "too-long"],
    [422, { message: "Bad field" }, "bad-request"],
    [undefined, { message: "Bad field", code: 400 }, "bad-request"],
    [408, { message: "It took too long" }, "transient"],
    [undefined, { message: "The upstream took too long" }, "transient"],
    [429, { message: "Too many tokens a minute" }, "transient"],
    [500, { message: "Oops" }, "transient"],
    [429, { message: "Quota exceeded for metric: requests, limit: 10, model: m" }, "transient"],
    [429, { message: "Rate limit reached on requests per min: Limit 0.5" }, "transient"],
    [429, { message: "Rate limit exceeded: free-models-per-day" }, "credit"],
    [429, { message: "Insufficient balance" }, "credit"],
    [400, { message: "Bad content: 'Why insufficient balance? limit: 0'" }, "bad-request"],
    [403, { message: "Key limit exceeded" }, "credit"],
    [
      400,
      { message: "The input token count (9) exceeds the maximum number of tokens allowed (8)." },
      "too-long",
    ],
    [400, { message: "a/m is not a valid model ID" }, "missing"],
    [400, { message: "It is retired", code: "model_decommissioned" }, "missing"],
    [410, { message: "Gone" }, "missing"],
    [501, { message: "Not implemented" }, "unusable"],
    [500, { message: "model requires more system memory (9 GiB) than is available" }, "unusable"],
    [undefined, { message: "Bad field", type: "invalid_request_error" }, "bad-request"],
  ];
  for (const [status, body, kind] of kinds) {
    it(`reads ${status} ${JSON.stringify(body)} as ${kind}`, () => {
      assert.equal(failureOf(apiError(status, body), endpoint).kind, kind);
    });
  }

  const waitAfter = (header: string) =>
    failureOf(apiError(429, {}, { "retry-after": header }), endpoint).retryAfterMs;
  const waits = { "1": 1000, "0.5": 500, "0": 0, "": undefined, soon: undefined, "-3": undefined };
  for (const [header, wait] of Object.entries(waits)) {
    it(`reads Retry-After "${header}" as ${wait}`, () => assert.equal(waitAfter(header), wait));
  }

  const stated = {
    "retry in 1.5s.": 1500,
    "try again in 1h7m12s.": 4_032_000,
    "retry after 86400 seconds": 86_400_000,
    "try again in 20ms": undefined,
  };
  for (const [words, wait] of Object.entries(stated)) {
    it(`reads "${words}" as ${wait}`, () => {
      assert.equal(failureOf(apiError(429, { message: `Please ${words}` }), endpoint).retryAfterMs, wait);
    });
  }

  it("does not wait for a certificate to become trusted", () => {
    const cause = new Error("self-signed certificate in certificate chain");
    assert.equal(failureOf(new APIConnectionError({ cause }), endpoint).mayPass, false);
  });

  it("reads Retry-After as a date", () => {
    assert.equal(waitAfter("Wed, 21 Oct 2015 07:28:00 GMT"), 0);
    assert.ok(waitAfter("Thu, 01 Jan 2201 00:00:00 GMT")! > 1e9);
  });

  it("gives the reason at the root of a connection error, which costs nothing", () => {
    const cause = new TypeError("fetch failed", { cause: new AggregateError([new Error("ECONNREFUSED")]) });
    const { kind, message, maybeBilled } = failureOf(new APIConnectionError({ cause }), endpoint);
    assert.deepEqual([kind, message, maybeBilled], ["transient", "ECONNREFUSED", false]);
  });

  const secrets: [key: string | undefined, Record<string, string>, said: string, shown: string][] = [
    ["made-up-key", {}, "Bearer%20made-up-key is wrong", "Bearer%20[key] is wrong"],
    ["x", {}, "max_tokens refused for x.", "max_tokens refused for [key]."],
    [undefined, { "api-key": "made-up-key", "X-Team": "depot" }, "depot: made-up-key", "depot: [key]"],
    [undefined, { Authorization: "Token made-up-key" }, "made-up-key is wrong", "[key] is wrong"],
  ];
  for (const [key, headers, said, shown] of secrets) {
    it(`shows "${said}" as "${shown}"`, () => {
      assert.equal(failureOf(new Error(said), { provider: { ...provider, headers }, key }).message, shown);
    });
  }

  it("hides a key that the cut of a long message would halve", () => {
    const error = new Error(`${"-".repeat(292)}made-up-key${"-".repeat(5000)}`);
    const { message } = failureOf(error, { provider, key: "made-up-key" });
    assert.doesNotMatch(message, /made/);
    assert.ok(message.length < 700);
  });
});

describe("an error of the editor's models", () => {
  const kinds: [message: string, fields: object, kind: string | undefined][] = [
    ["You've reached your monthly chat messages quota.", { name: "ChatQuotaExceeded", code: "" }, "credit"],
    ["Too many requests", { code: "Blocked" }, "credit"],
    ["Denied", { code: "NoPermissions" }, "key"],
    ["Gone", { code: "NotFound" }, "missing"],
    ["You have exceeded your token limit for now", { name: "ChatRateLimited" }, "transient"],
    ["Message exceeds token limit.", {}, "too-long"],
    ["Invalid JSON for tool call", {}, "bad-request"],
    ["Request Failed: 400 Bad schema", {}, "bad-request"],
    ["Server error: 500", {}, "transient"],
    ["Response got filtered.", {}, undefined],
    ["Response too long.", {}, undefined],
  ];
  for (const [message, fields, kind] of kinds) {
    it(`"${message}" is ${kind ?? "a reply that was cut off"}`, () => {
      assert.equal(editorFailureOf(Object.assign(new Error(message), fields))?.kind, kind);
    });
  }
});
