import assert from "node:assert/strict";
import { RequestRefused } from "../../../src/models/chatModel";
import { listModels } from "../../../src/models/listing";
import { NoCredit, Outage } from "../../../src/problem";
import { chunk } from "../../support/scriptedModel";
import type { Received, Response } from "../../support/server";
import { HELLO } from "./endpoint";
import { KEY, useProviders } from "./hosted";

const streamOf = (...chunks: object[]): Response => [
  200,
  `: keep-alive\n\n${chunks.map((one) => `data: ${JSON.stringify(one)}\n\n`).join("")}data: [DONE]\n\n`,
  { "content-type": "text/event-stream" },
];
const HI = streamOf(chunk({ content: "Hi" }, "stop"), {
  choices: [],
  usage: { prompt_tokens: 1000, completion_tokens: 100 },
});

// Each mock answers in the form that its provider documents.
describe("providers on mocks:", () => {
  const at = useProviders();

  const priced: [string, path: string, cost: number | null][] = [
    ["openai/gpt-4o", "/v1", 0.0035],
    ["azure/gpt-4o", "/openai/v1", 0.0035],
    ["azure/team-deploy-3", "/openai/v1", null],
    ["anthropic/claude-sonnet-4-5", "/v1", 0.0045],
    ["gemini/gemini-2.5-pro", "/v1beta/openai", 0.00225],
    ["lmstudio/any", "/v1", 0],
  ];
  for (const [name, path, cost] of priced) {
    it(`${name} answers at ${path}, for ${cost}`, async () => {
      const { chat, received, context } = await at(name, () => HI);
      assert.equal((await chat.complete(HELLO, context)).text, "Hi");
      assert.deepEqual(
        [received[0].url, received[0].headers.authorization],
        [`${path}/chat/completions`, `Bearer ${KEY}`],
      );
      const [spend] = context.endings() as { cost: number | null }[];
      assert.equal(spend.cost && Number(spend.cost.toFixed(8)), cost);
    });
  }

  const gemini = (code: number, message: string): Response => [code, [{ error: { code, message } }]];
  const failures: [string, Response, object, attempts: number][] = [
    ["openai/m", [429, { error: { type: "insufficient_quota", message: "Check your plan" } }], Outage, 1],
    [
      "azure/m",
      [404, { error: { code: "DeploymentNotFound", message: "No such deployment" } }],
      /was not found/,
      1,
    ],
    [
      "azure/m",
      [400, { error: { code: "content_filter", message: "The prompt was filtered" } }],
      RequestRefused,
      1,
    ],
    ["anthropic/m", [529, { error: { type: "overloaded_error", message: "Overloaded" } }], Outage, 10],
    ["anthropic/m", [400, { error: { message: "Your credit balance is too low" } }], /no credit left/, 1],
    ["anthropic/m", [400, { error: { message: "prompt is too long: 210000 tokens" } }], { tooLong: true }, 1],
    [
      "gemini/m",
      gemini(400, "API key not valid. Please pass a valid API key."),
      /refused the key: .*not valid/,
      1,
    ],
    ["gemini/m", gemini(429, "Quota exceeded. Please retry in 0.001s."), /Quota exceeded/, 10],
    [
      "gemini/m",
      gemini(429, `${"Quota exceeded. ".repeat(50)}limit: 0, model: m\nPlease retry in 45s.`),
      NoCredit,
      1,
    ],
    [
      "gemini/m",
      [
        429,
        [
          {
            error: {
              message: "Quota exceeded",
              details: [{ violations: [{ quotaId: "RequestsPerDayPerModel" }] }],
            },
          },
        ],
      ],
      NoCredit,
      1,
    ],
    [
      "openai/m",
      [
        429,
        {
          error: {
            message: "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31538.",
          },
        },
      ],
      { tooLong: true },
      1,
    ],
    ["azure/m", [429, { error: { message: "Rate limit" } }, { "retry-after": "86400" }], Outage, 1],
    [
      "lmstudio/m",
      [400, { object: "error", message: "The maximum context length is 4096" }],
      { tooLong: true },
      1,
    ],
    ["openrouter/a/m", [402, { error: { code: 402, message: "Insufficient credits" } }], /no credit left/, 1],
    ["openrouter/a/m", [403, { error: { code: 403, message: "Your input was flagged" } }], RequestRefused, 1],
    ["openrouter/a/m", [200, { error: { code: 402, message: "Insufficient credits" } }], /no credit left/, 1],
    [
      "openrouter/a/m",
      streamOf(chunk({ content: "H" }), { error: { code: 400, message: "Bad" } }),
      RequestRefused,
      1,
    ],
    [
      "lmstudio/m",
      [400, { error: "The number of tokens is greater than the context length" }],
      { tooLong: true },
      1,
    ],
  ];
  for (const [name, response, error, attempts] of failures) {
    it(`${name} on ${JSON.stringify(response!.slice(0, 2)).slice(0, 90)}`, async () => {
      const { chat, received, context } = await at(name, () => response);
      await assert.rejects(chat.complete(HELLO, context), error as never);
      assert.equal(received.length, attempts);
    });
  }

  const upstream = (cost: number) => ({ cost_details: { upstream_inference_cost: cost } });
  const bills: [string, usage: object, cost: number | null][] = [
    ["one's own key", { cost: 0, is_byok: true, ...upstream(0.5) }, 0.5],
    ["one's own key and a fee", { cost: 0.25, is_byok: true, ...upstream(0.5) }, 0.75],
    ["one's own key, unmarked", { cost: 0, ...upstream(0.5) }, 0.5],
    ["one's own key and no upstream cost", { cost: 0, is_byok: true }, null],
    ["its own key", { cost: 0.5, is_byok: false, ...upstream(0.5) }, 0.5],
    ["its own key, unmarked", { cost: 0.5, ...upstream(0.5) }, 0.5],
  ];
  for (const [name, usage, cost] of bills) {
    it(`a call or a search at OpenRouter with ${name} costs ${cost}`, async () => {
      const reply = { choices: [{ message: { content: "Hi" } }], usage };
      const { chat, search, context } = await at("openrouter/a/m", () => [200, reply]);
      await chat.complete(HELLO, context);
      await search!("Why?", context);
      assert.deepEqual(
        context.endings().map((spend) => (spend as { cost: unknown }).cost),
        [cost, cost],
      );
    });
  }

  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    properties: {
      minimum: { type: "number", description: "A score.", maximum: 1 },
      tags: { type: "array", minItems: 1, maxItems: 3, items: { oneOf: [{ $ref: "#/$defs/tag" }] } },
    },
    required: ["minimum"],
    $defs: { tag: { type: "object", properties: { on: { type: "string", format: "date" } } } },
  };
  const strict = {
    type: "object",
    properties: {
      minimum: { type: "number", description: "A score.\nmaximum: 1" },
      tags: {
        type: "array",
        minItems: 1,
        description: "maxItems: 3",
        items: { anyOf: [{ $ref: "#/$defs/tag" }] },
      },
    },
    required: ["minimum"],
    $defs: { tag: { ...schema.$defs.tag, additionalProperties: false } },
    additionalProperties: false,
  };
  for (const [name, refused] of [
    ["anthropic/m", 0],
    ["lmstudio/gateway", 2],
  ] as const) {
    it(`Anthropic gets strict schemas as ${name}`, async () => {
      const formOf = ({ body }: Received) => (body.response_format as { json_schema: object }).json_schema;
      const { chat, received, context } = await at(name, (request) =>
        "strict" in formOf(request)
          ? HI
          : [400, { error: { message: "response_format.json_schema.strict: Field required" } }],
      );
      await Promise.all(
        [{ outputSchema: schema }, { replyForm: schema }].map((one) => chat.complete(HELLO, context, one)),
      );
      const form = { name: "output", strict: true, schema: strict };
      assert.deepEqual([received.length - 2, ...received.slice(-2).map(formOf)], [refused, form, form]);
    });
  }

  it("a model that refuses a reply form or a high cap is asked without", async () => {
    const { chat, received, context } = await at("openai/m", ({ body }) => {
      if (body.max_tokens > 4096)
        return [
          400,
          {
            error: {
              message: "max_tokens is too large: 9000. This model supports at most 4096 completion tokens",
            },
          },
        ];
      return body.response_format ? [400, { error: { message: "'response_format' is not supported" } }] : HI;
    });
    await chat.complete(HELLO, context, { replyForm: {}, sampling: { max_tokens: 9000 } });
    assert.deepEqual([received.length, received[2].body.max_tokens, context.warnings.length], [3, 4096, 2]);
    await assert.rejects(chat.complete(HELLO, context, { outputSchema: {} }), RequestRefused);
  });

  it("tool calls are gathered from their pieces, with an index or without", async () => {
    const piece = (index: number | undefined, name: string | undefined, text: string) =>
      chunk({ tool_calls: [{ index, function: { name, arguments: text } }] });
    for (const pieces of [
      [piece(0, "find", '{"a"'), piece(1, "book", "{}"), piece(0, undefined, ":1}")],
      [piece(undefined, "find", '{"a":1}'), piece(undefined, "book", "{}")],
    ]) {
      const { chat, received, context } = await at("gemini/m", () =>
        streamOf(...pieces, chunk({}, "tool_calls")),
      );
      const { toolCalls } = await chat.complete(HELLO, context, { tools: [{ name: "find" }] });
      assert.deepEqual(toolCalls, [
        { name: "find", arguments: '{"a":1}' },
        { name: "book", arguments: "{}" },
      ]);
      assert.deepEqual(received[0].body.tools, [{ type: "function", function: { name: "find" } }]);
    }
  });

  it("each lists its models in its own way", async () => {
    const list = async (name: string, respond: (request: Received) => Response) =>
      listModels((await at(name, respond)).endpoint, "It", new AbortController().signal);
    const data = (id: string): Response => [200, { data: [{ id }] }];
    assert.deepEqual(await list("gemini/m", () => data("models/gemini-2.5-pro")), ["gemini-2.5-pro"]);
    const anthropic = ({ headers }: Received): Response =>
      headers["x-api-key"] === KEY && headers["anthropic-version"] && !headers.authorization
        ? data("claude")
        : [401, {}];
    assert.deepEqual(await list("anthropic/m", anthropic), ["claude"]);
    assert.equal(await list("azure/m", () => data("no deployment")), undefined);
    await assert.rejects(
      list("gemini/m", () => gemini(400, "API key not valid.")),
      /refused the key/,
    );
  });
});
