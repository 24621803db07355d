import assert from "node:assert/strict";
import { RequestRefused } from "../../../src/models/chatModel";
import { Outage } from "../../../src/problem";
import { buildModel } from "../../../src/tasks/build/taskModels";
import { modelSchema } from "../../../src/tasks/settings/modelSettings";
import { checked } from "../../../src/tasks/settings/readSettings";
import { fakeContext } from "../../support/callContext";
import { useServers, type Received, type Response } from "../../support/server";
import { HELLO } from "./endpoint";

const HI: Response = [200, { choices: [{ message: { content: "Hi" } }] }];
const refused = (message: string, status = 400): Response => [status, { error: { message } }];
const events = (...all: { type: string; [field: string]: unknown }[]): Response => [
  200,
  all.map((one) => `event: ${one.type}\ndata: ${JSON.stringify(one)}\n\n`).join(""),
  { "content-type": "text/event-stream" },
];
const message = (text: string, phase?: string) => ({
  type: "message",
  phase,
  content: [{ type: "output_text", text }],
});
const RESPONSE = {
  status: "completed",
  error: null,
  output: [
    { type: "reasoning", content: [{ type: "reasoning_text", text: "Hmm" }] },
    message("Let me see.", "commentary"),
    message("Hi"),
  ],
  usage: { input_tokens: 100, output_tokens: 900, total_tokens: 1000 },
};
const COMPLETED = events(
  { type: "response.output_text.delta", delta: "Hi" },
  { type: "response.completed", response: RESPONSE },
);

describe("a model's request", () => {
  const serve = useServers();
  const at = async (settings: object, respond: (request: Received) => Response, role = "task" as const) => {
    const { url, received } = await serve(respond);
    const endpoint = { provider: { name: "lab", baseUrl: url, free: true }, key: undefined };
    const lookUp = async () => ({ endpoint, model: "m" });
    const { chat } = await buildModel(role, modelSchema.parse({ name: "lab/m", ...settings }), { lookUp });
    return { chat, received, context: fakeContext() };
  };

  describe("with parameters", () => {
    for (const role of ["task", "critic", "reflection"]) {
      it(`holds them as they are, for the ${role} model`, async () => {
        const parameters = {
          reasoning_effort: "none",
          temperature: 1,
          stop: ["\n"],
          provider: { order: ["a"] },
          seed: null,
        };
        const { chat, received, context } = await at({ parameters }, () => HI, role as never);
        await chat.complete(HELLO, context);
        const ours = { model: "m", messages: HELLO, stream: true, stream_options: { include_usage: true } };
        assert.deepEqual(received[0].body, { ...ours, ...parameters });
      });
    }

    it("puts a candidate's settings over them, and them over ours, with one cap", async () => {
      const parameters = { top_p: 0.5, max_completion_tokens: 20, response_format: { type: "json_object" } };
      const { chat, received, context } = await at({ maxOutputTokens: 10, parameters }, () => HI);
      await chat.complete(HELLO, context, { replyForm: {} });
      await chat.complete(HELLO, context, { sampling: { top_p: 1, max_tokens: 30 } });
      assert.deepEqual(
        received.map(({ body }) => [
          body.top_p,
          body.max_tokens,
          body.max_completion_tokens,
          body.response_format,
        ]),
        [
          [0.5, undefined, 20, parameters.response_format],
          [1, undefined, 30, parameters.response_format],
        ],
      );
    });

    for (const name of ["temperature", "top_k"]) {
      it(`stops the run if ${name} is refused, and is not sent without it`, async () => {
        const { chat, received, context } = await at({ parameters: { [name]: 0 } }, () =>
          refused(`Unsupported parameter: '${name}'.`),
        );
        await assert.rejects(chat.complete(HELLO, context), (error: Error) => {
          assert.match(error.message, new RegExp(`refused its parameter ${name}:`));
          return !(error instanceof RequestRefused);
        });
        assert.equal(received.length, 1);
      });
    }

    it("fails only its row once they have been accepted", async () => {
      const replies = [HI, refused("The user message was filtered")];
      const { chat, context } = await at({ parameters: { user: "a" } }, () => replies.shift());
      await chat.complete(HELLO, context);
      await assert.rejects(chat.complete(HELLO, context), RequestRefused);
    });

    for (const [parameters, cause] of [
      [{ messages: [] }, /none of these/],
      [{ max_tokens: "9" }, /whole number/],
    ] as const) {
      it(`can't have ${JSON.stringify(parameters)}`, () => {
        const read = () => checked(modelSchema, { name: "lab/m", parameters }, ["taskModel"]);
        assert.throws(read, { message: new RegExp(`^taskModel\\.parameters: .*${cause.source}`) });
      });
    }

    it("is known by the same settings as before where there are none", () => {
      const settings = '{"name":"lab/m","temperature":0,"maxOutputTokens":9,"timeoutSeconds":5}';
      assert.equal(JSON.stringify(modelSchema.parse(JSON.parse(settings))), settings);
    });
  });

  describe("to the Responses API", () => {
    const demands = [
      refused("This model is only supported in v1/responses and not in v1/chat/completions.", 404),
      refused(
        "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
      ),
    ];
    for (const demand of demands) {
      it(`follows a ${demand![0]} that asks for it, from then on`, async () => {
        const { chat, received, context } = await at({}, ({ url }) =>
          url === "/responses" ? COMPLETED : demand,
        );
        assert.deepEqual(await chat.complete(HELLO, context), { text: "Hi", cutOff: false });
        await chat.complete(HELLO, context);
        assert.deepEqual(
          received.map(({ url }) => url),
          ["/chat/completions", "/responses", "/responses"],
        );
        assert.deepEqual(context.endings()[1], { cost: 0, inputTokens: 100, outputTokens: 900 });
        assert.equal(context.warnings.length, 1);
      });
    }

    it("is never made where the settings say chat", async () => {
      const { chat, received, context } = await at({ api: "chat" }, () => demands[1]);
      await assert.rejects(chat.complete(HELLO, context), /use \/v1\/responses/);
      assert.equal(received.length, 1);
    });

    it("has that API's names, and gives its tool calls", async () => {
      const parameters = {
        reasoning_effort: "low",
        reasoning: { summary: "auto" },
        verbosity: "low",
        tool_choice: { type: "function", function: { name: "find" } },
      };
      const call = { name: "find", arguments: '{"a":1}' };
      const { chat, received, context } = await at(
        { api: "responses", maxOutputTokens: 50, parameters },
        () =>
          events({ type: "response.completed", response: { output: [{ type: "function_call", ...call }] } }),
      );
      const schema = { type: "object" };
      const reply = await chat.complete(HELLO, context, {
        tools: [{ name: "find", parameters: schema }],
        outputSchema: schema,
      });
      assert.deepEqual(reply.toolCalls, [call]);
      assert.deepEqual(received[0].body, {
        model: "m",
        input: HELLO,
        stream: true,
        store: false,
        max_output_tokens: 50,
        reasoning: { effort: "low", summary: "auto" },
        text: { verbosity: "low", format: { type: "json_schema", name: "output", strict: false, schema } },
        tools: [{ type: "function", name: "find", strict: false, parameters: schema }],
        tool_choice: { type: "function", name: "find" },
      });
    });

    it("is cut off when it is incomplete, and tried again when it breaks off", async () => {
      const replies = [
        events({ type: "response.output_text.delta", delta: "H" }),
        events({ type: "response.incomplete", response: { ...RESPONSE, status: "incomplete" } }),
      ];
      const { chat, context } = await at({ api: "responses" }, () => replies.shift());
      assert.deepEqual(await chat.complete(HELLO, context), { text: "Hi", cutOff: true });
      assert.equal(context.endings()[0], "abandoned");
    });

    const failures: [Response, object][] = [
      [events({ type: "error", code: "insufficient_quota", message: "Check your plan" }), Outage],
      [
        events({ type: "response.failed", response: { error: { code: "invalid_prompt", message: "No" } } }),
        RequestRefused,
      ],
      [
        events({ type: "error", error: { code: "context_length_exceeded", message: "No" } }),
        { tooLong: true },
      ],
    ];
    for (const [response, error] of failures) {
      it(`is not tried again after ${JSON.stringify(response![1]).slice(0, 100)}`, async () => {
        const { chat, received, context } = await at({ api: "responses" }, () => response);
        await assert.rejects(chat.complete(HELLO, context), error as never);
        assert.equal(received.length, 1);
      });
    }
  });

  for (const [api, whole] of [
    ["chat", HI],
    ["responses", [200, RESPONSE]],
  ] as [string, Response][]) {
    it(`to ${api} is not streamed for an organization that may not stream`, async () => {
      const { chat, received, context } = await at({ api }, ({ body }) =>
        body.stream || body.stream_options
          ? refused("Your organization must be verified to stream this model.")
          : whole,
      );
      const replies = await Promise.all([1, 2].map(() => chat.complete(HELLO, context)));
      assert.deepEqual(
        replies.map(({ text }) => text),
        ["Hi", "Hi"],
      );
      await chat.complete(HELLO, context);
      assert.deepEqual([received.length, context.warnings.length], [5, 1]);
    });
  }
});
