import assert from "node:assert/strict";
import OpenAI from "openai";
import { CommandEvaluator, OutputCommand } from "../../../src/evaluators/commandEvaluator";
import { WorkerEvaluator } from "../../../src/evaluators/worker";
import { Budget, BudgetSpent } from "../../../src/ledger/budget";
import { Outage } from "../../../src/problem";
import { NO_ROW } from "../../../src/record/row";
import { Recorder, type RecorderOptions } from "../../../src/recording/recorder";
import { recordingOf } from "../../../src/tasks/build/taskRecording";
import { fakeContext } from "../../support/callContext";
import { temporaryFolder } from "../../support/editor/folders";
import { useServers, type Response } from "../../support/server";

const OWN_KEY = "the-programs-own-key";
const usage = { prompt_tokens: 100, completion_tokens: 10 };
const said = (message: object): Response => [200, { choices: [{ message, finish_reason: "stop" }], usage }];
const streamed = (...events: object[]): Response => [
  200,
  events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""),
  { "content-type": "text/event-stream" },
];
const ASK = { model: "big", messages: [{ role: "user" as const, content: "Where?" }] };

describe("recording a program's model calls", function () {
  this.timeout(60_000);
  const serve = useServers();
  const provider = async (...responses: Response[]) => {
    const { url, received } = await serve(() => (responses.length > 1 ? responses.shift() : responses[0]));
    const options: RecorderOptions = {
      env: {},
      addresses: { openai: `${url}/v1`, anthropic: url },
      priceOf:
        async () =>
        ({ input, output }) =>
          (input + output) / 1e5,
    };
    return { url, received, options };
  };
  const record = async (
    options: RecorderOptions,
    program: (client: OpenAI, env: NodeJS.ProcessEnv) => Promise<unknown>,
  ) => {
    const [recorder, context] = [await Recorder.open(options), fakeContext()];
    const client = new OpenAI({ baseURL: recorder.env.OPENAI_BASE_URL, apiKey: OWN_KEY, maxRetries: 0 });
    try {
      const { recorded, got } = await recorder.during(context, async () => ({
        got: await program(client, recorder.env),
      }));
      return { ...recorded, got, context };
    } finally {
      recorder.close();
    }
  };

  it("passes each on as it was, and keeps of a conversation only what is new", async () => {
    const call = {
      id: "1",
      type: "function" as const,
      function: { name: "find", arguments: '{"near":"park"}' },
    };
    const { options, received } = await provider(said({ tool_calls: [call] }), said({ content: "Alder." }));
    const { steps, toolCalls, got, context } = await record(options, async ({ chat }) => {
      const tools = [
        { type: "function" as const, function: { name: "find", description: 'Finds a "station".' } },
      ];
      await chat.completions.create({ ...ASK, tools });
      const later = [
        { role: "assistant" as const, tool_calls: [call] },
        { role: "tool" as const, tool_call_id: "1", content: "Alder" },
      ];
      return (await chat.completions.create({ ...ASK, tools, messages: [...ASK.messages, ...later] }))
        .choices[0].message.content;
    });
    assert.equal(got, "Alder.");
    assert.deepEqual(
      [received[0].url, received[0].headers.authorization, received[0].body.model],
      ["/v1/chat/completions", `Bearer ${OWN_KEY}`, "big"],
    );
    assert.deepEqual(steps, [
      {
        name: "big",
        input: '[tools] find: Finds a "station".\n[user] Where?',
        output: 'Calls find({"near":"park"})',
        continues: undefined,
      },
      { name: "big", input: "[tool] Alder", output: "Alder.", continues: 0 },
    ]);
    assert.deepEqual(toolCalls, [call.function]);
    assert.deepEqual(context.endings(), Array(2).fill({ cost: 0.0011, inputTokens: 100, outputTokens: 10 }));
  });

  it("reads OpenAI's streams and its Responses API", async () => {
    const response = {
      status: "completed",
      output: [{ type: "message", content: [{ type: "output_text", text: "Two" }] }],
      usage: { input_tokens: 7, output_tokens: 1 },
    };
    const { options } = await provider(
      streamed(
        { choices: [{ delta: { content: "On" } }] },
        { choices: [{ delta: { content: "e" }, finish_reason: "stop" }] },
      ),
      [200, response],
      streamed({ type: "response.completed", response }),
    );
    const { steps, got } = await record(options, async ({ chat, responses }) => {
      let text = "";
      for await (const { choices } of await chat.completions.create({ ...ASK, stream: true }))
        text += choices[0].delta.content;
      await responses.create({ model: "big", instructions: "Count.", input: "Next" });
      for await (const { type } of await responses.create({ model: "big", input: "Again", stream: true }))
        text += ` ${type}`;
      return text;
    });
    assert.equal(got, "One response.completed");
    assert.deepEqual(
      steps.map(({ input, output }) => [input, output]),
      [
        ["[user] Where?", "One"],
        ["[system] Count.\n[user] Next", "Two"],
        ["[user] Again", "Two"],
      ],
    );
  });

  it("reads Anthropic's messages, whole or streamed, and counts what the cache read", async () => {
    const tokens = { input_tokens: 5, cache_read_input_tokens: 90, output_tokens: 1 };
    const { options, received } = await provider(
      [200, { type: "message", content: [{ type: "text", text: "Hello" }], usage: tokens }],
      streamed(
        { type: "message_start", message: { content: [], usage: tokens } },
        {
          type: "content_block_start",
          index: 0,
          content_block: { type: "tool_use", name: "find", input: {} },
        },
        ...['{"near"', ':"park"}'].map((json) => ({
          type: "content_block_delta",
          index: 0,
          delta: { partial_json: json },
        })),
        { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 15 } },
        { type: "message_stop" },
      ),
    );
    const { steps, context } = await record(options, async (_, env) => {
      const body = JSON.stringify({ ...ASK, system: [{ type: "text", text: "Help." }] });
      for (const route of ["messages", "messages?beta=true", "messages/count_tokens"])
        await (
          await fetch(`${env.ANTHROPIC_BASE_URL}/v1/${route}`, {
            method: "POST",
            body,
            headers: { "x-api-key": OWN_KEY },
          })
        ).text();
    });
    assert.deepEqual(
      received.map(({ url }) => url),
      ["/v1/messages", "/v1/messages?beta=true", "/v1/messages/count_tokens"],
    );
    assert.deepEqual(
      steps.map(({ input, output }) => [input, output]),
      [
        ["[system] Help.\n[user] Where?", "Hello"],
        ["[system] Help.\n[user] Where?", 'Calls find({"near":"park"})'],
      ],
    );
    assert.deepEqual(context.endings()[1], { cost: 0.0011, inputTokens: 95, outputTokens: 15 });
  });

  it("swaps the model, and neither key reaches the other side or a step", async () => {
    const [own, other] = [
      await provider(said({})),
      await provider([400, { error: { message: "Bad for key stored-key-1" } }]),
    ];
    const swap = {
      endpoint: { provider: { name: "lab", baseUrl: other.url }, key: "stored-key-1" },
      model: "small",
      temperature: 0,
    };
    const { steps, got } = await record({ ...own.options, swap }, ({ chat }, env) =>
      chat.completions.create(ASK).catch(({ message }) => [message, env]),
    );
    assert.deepEqual(
      [own.received.length, other.received[0].body],
      [0, { ...ASK, model: "small", temperature: 0 }],
    );
    assert.equal(other.received[0].headers.authorization, "Bearer stored-key-1");
    assert.match(steps[0].error!, /status 400.*Bad for key \[key\]/);
    assert.doesNotMatch(JSON.stringify([steps, got]), /stored-key|own-key/);
  });

  it("is open only to its own program, and only during a call", async () => {
    const { options, received } = await provider(said({ content: "Hi" }));
    const recorder = await Recorder.open(options);
    const base = recorder.env.OPENAI_BASE_URL!;
    const statusAt = async (url: string) =>
      (await fetch(`${url}/chat/completions`, { method: "POST", body: JSON.stringify(ASK) })).status;
    const during = await recorder.during(fakeContext(), async () => ({
      status: await statusAt(base.replace(/\w{32}/, "other")),
    }));
    assert.deepEqual([during.status, await statusAt(base), received.length], [404, 404, 0]);
    recorder.close();
  });

  it("sends calls where the program's own .env would have", async () => {
    const folder = temporaryFolder({
      "app/.env": "\uFEFF# Ours\r\nOPENAI_BASE_URL=http://127.0.0.1:9/gateway\r\n",
    });
    const task = { targets: {}, evaluators: [], record: true, outputCommand: "python app/ask.py" };
    const options = await recordingOf(task, {
      folder,
      env: {},
      models: { lookUp: () => Promise.reject(new Error()) },
    });
    assert.equal(options!.addresses.openai, "http://127.0.0.1:9/gateway");
  });

  describe("of a command", () => {
    const CALL = `(await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: ${JSON.stringify(JSON.stringify(ASK))} }))`;
    const commandOf = (script: string, recording?: RecorderOptions) => {
      const folder = temporaryFolder({ "run.mjs": script });
      return {
        command: "node run.mjs",
        folder,
        env: { PATH: process.env.PATH },
        timeoutSeconds: 30,
        extension: "",
        recording,
      };
    };
    const answer = (script: string, recording: RecorderOptions, context = fakeContext()) =>
      new OutputCommand(commandOf(script, recording)).answer({}, NO_ROW, context);

    it("stops it at the cost limit, in the middle of its 206 calls", async () => {
      const { options, received } = await provider(said({ content: "Hi" }));
      const budget = new Budget({ maxCost: 0.05 }, () => undefined);
      const context = { ...fakeContext(), meter: budget };
      await assert.rejects(
        answer(`for (let at = 0; at < 206; at++) await ${CALL}.text();`, options, context),
        BudgetSpent,
      );
      assert.equal(received.length, Math.floor(0.05 / 0.0011));
    });

    it("runs it again after a rate limit, even one that it hides, and then pauses", async () => {
      const script = `console.log(${CALL}.ok ? "Fine" : "Sorry")`;
      assert.equal(
        (await answer(script, (await provider([429, {}], said({ content: "Hi" }))).options)).text,
        "Fine",
      );
      await assert.rejects(
        answer(script, (await provider([429, {}, { "retry-after": "86400" }])).options),
        Outage,
      );
      await assert.rejects(answer(script, (await provider([401, {}])).options), /refused its key/);
    });

    it("says so if it made no call, and takes its cost for unknown", async () => {
      const context = fakeContext();
      await answer("", (await provider()).options, context);
      assert.deepEqual(context.endings(), [{ cost: null }]);
      assert.match(context.warnings[0], /No model call of the program was recorded/);
    });

    it("gives a worker each call's own steps", async () => {
      const { options } = await provider(said({ content: "One" }), said({ content: "Two" }));
      const script = `for await (const _ of process.stdin) { await ${CALL}.text(); console.log('{"score": 1}'); }`;
      const worker = new WorkerEvaluator(commandOf(script), undefined, options);
      const outputs = async () =>
        (await worker.evaluate({}, NO_ROW, fakeContext())).taken!.steps.map(({ output }) => output);
      assert.deepEqual([await outputs(), await outputs()], [["One"], ["Two"]]);
      worker.close();
    });

    it("tries again one that exits with 75, with no recorder, and pauses if that lasts", async () => {
      const run = (command: string) =>
        new CommandEvaluator({ ...commandOf(""), command }).evaluate({}, NO_ROW, fakeContext());
      assert.equal((await run("test -e tried && echo 1 || { touch tried; exit 75; }")).status, "scored");
      await assert.rejects(
        run("echo Busy; exit 75"),
        (error) => error instanceof Outage && /try later.*Busy/.test(error.message),
      );
    }).timeout(120_000);
  });
});
