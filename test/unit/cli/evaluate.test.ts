import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FEW_ROWS, inputOf, MANY_ROWS, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE } from "../../support/parcels";
import { chunk, type ChatRequest, type ScriptOptions } from "../../support/scriptedModel";

const isCritic = ({ messages }: ChatRequest) => messages[0].content.startsWith("Judge an output");

describe("before and beside a run,", () => {
  const projects = useProjects();
  const project = async (files = {}, script: ScriptOptions = {}) => {
    const made = await projects(files, script);
    const models = ["--base-url", made.model.url, "--task-model", "task", "--reflection-model", "reflect"];
    const evaluate = async (flags: string[]) => {
      const { stdout, exitCode } = await made.gepa(["evaluate", ...models, "--json", ...flags]);
      return { ...JSON.parse(stdout), exitCode };
    };
    return { ...made, models, evaluate };
  };

  it("evaluate scores the search rows, and runs no sealed one", async () => {
    const { evaluate, requestsTo, sealedInputs } = await project();
    const { score, rows, sealedRows, exitCode } = await evaluate([...MANY_ROWS, "--min-score", "0.6"]);
    assert.deepEqual([score, rows.length, sealedRows, exitCode], [0.5, 42, 18, 3]);
    const sealed = await sealedInputs();
    assert.deepEqual(
      requestsTo("task")
        .map(inputOf)
        .filter((input) => sealed.includes(input)),
      [],
    );
  });

  it("evaluate shows the noise and the flaky rows, and counts a failed row apart", async () => {
    let calls = 0;
    const reply = (request: ChatRequest) => {
      if (inputOf(request) === "An urgent atlas") return { status: 400, error: { message: "Refused" } };
      return inputOf(request) === "An urgent lamp" && calls++ % 2 === 0 ? "air" : undefined;
    };
    const { evaluate, gepa, models } = await project({}, { reply });
    const { rows, noise, failedRows, sentence } = await evaluate([...FEW_ROWS, "--repeats", "2"]);
    assert.deepEqual(
      rows.filter(({ flaky }) => flaky).map(({ line }) => line),
      [2],
    );
    assert.deepEqual([failedRows, noise.toFixed(2)], [1, "0.27"]);
    assert.equal(
      sentence,
      "It scores 64.3% ±7.1 on 7 rows. 1 more could not be scored. 1 row changed between repeats.",
    );
    const { stdout } = await gepa(["evaluate", ...models, ...FEW_ROWS]);
    assert.match(
      stdout,
      /few\.csv, line 4\n {2}input: An urgent kettle\n {2}expected: air\n {2}output: road/,
    );
  });

  it("a critic has its own model, combines by weight, and is counted by role", async () => {
    const reply = (request: ChatRequest) =>
      isCritic(request) ? '{"score": 1, "feedback": "Fine."}' : undefined;
    const { evaluate, requestsTo } = await project(
      { "rubric.md": "<!-- Mine -->\nBe brief." },
      { reply, cost: 0.01 },
    );
    const flags = [
      "--critic",
      "rubric.md",
      "--critic-model",
      "judge",
      "--weight",
      "critic=3",
      "--objectives",
      "cost",
    ];
    const { score, objectives, usage } = await evaluate([
      ...FEW_ROWS,
      ...flags,
      "--set",
      "criticModel.temperature=0.2",
      "--set",
      "variables.year=2024",
    ]);
    assert.deepEqual([score, objectives.checks, objectives.cost.toFixed(4)], [0.875, 0.5, "-0.0100"]);
    assert.deepEqual([usage.byRole.critic.calls, usage.byRole.task.inputTokens, usage.cost], [8, 800, 0.16]);
    const [{ temperature, messages }] = requestsTo("judge");
    assert.deepEqual(
      [temperature, messages[0].content.includes("<rubric>\nBe brief.\n</rubric>")],
      [0.2, true],
    );
  });

  it("a tool's description is optimized in its file, and sent with the task's messages", async () => {
    const settings = {
      "gepa.evaluators": { tool: { type: "checks", checks: [{ type: "toolCall", value: "find" }] } },
      "gepa.tasks": {
        t: {
          target: "tools.json#0.description",
          tools: "tools.json",
          dataset: "few.csv",
          evaluator: "tool",
          messages: [
            { role: "system", content: "Help." },
            { role: "user", content: "Parcel: {{input}}" },
          ],
          budget: { maxIterations: 1 },
        },
      },
    };
    const reply = ({ model, tools }: ChatRequest) => {
      if (model === "reflect") return "<proposal>Finds parcels.</proposal>";
      const calls = JSON.stringify(tools).includes("Finds parcels.")
        ? [{ index: 0, function: { name: "find" } }]
        : [];
      return { chunks: [chunk({ tool_calls: calls }, "stop")] };
    };
    const files = {
      ".vscode/settings.json": settings,
      "tools.json": [{ name: "find", description: "Finds." }],
    };
    const { json, requestsTo } = await project(files, { reply });
    assert.equal((await json(["--task", "t"])).best!.text, "Finds parcels.");
    assert.match(
      JSON.stringify(requestsTo("task")[0].messages),
      /^\[\{"role":"system","content":"Help\."\},\{"role":"user","content":"Parcel: A[^}]*\}\]$/,
    );
  });

  it("a .prompt.yml is run with its own messages, test data and evaluators", async () => {
    const file = [
      "messages:",
      `  - { role: system, content: "${LEARNED_RULE}" }`,
      "  - { role: user, content: 'Send {{thing}}' }",
      "testData:\n  - { thing: an urgent lamp, way: AIR }\n  - { thing: a lamp, way: AIR }",
      "evaluators:\n  - { name: way, string: { contains: '{{way}}' } }",
    ].join("\n");
    const { evaluate, requestsTo } = await project({ "a.prompt.yml": file });
    const { objectives } = await evaluate([
      "--seed",
      "a.prompt.yml#messages.0.content",
      "--dataset",
      "a.prompt.yml",
    ]);
    assert.deepEqual(
      [objectives, requestsTo("task").map(inputOf).sort()],
      [{ way: 0.5 }, ["Send a lamp", "Send an urgent lamp"]],
    );
  });

  it("a dry run shows three rows and a reflection whole, keeps within the cost limit, and saves no run", async () => {
    const { optimize, model, folder } = await project({}, { cost: 0.01 });
    const { stdout } = await optimize([...MANY_ROWS, "--dry-run", "--max-calls", "200"]);
    assert.deepEqual(
      model.requests.map((request) => request.model),
      ["task", "task", "task", "reflect"],
    );
    for (const { messages } of model.requests)
      assert.ok(stdout.includes(messages.at(-1)!.content.split("\n")[0]));
    assert.match(
      stdout,
      /Likely: \$2\.\d\d, .* for \d+ evaluator calls and \d+ reflections\.\nGreatest: \$4\.\d\d/,
    );
    assert.equal(existsSync(join(folder, ".gepa/runs")), false);
    assert.match(
      (await optimize([...MANY_ROWS, "--dry-run", "--max-cost", "1"])).stdout,
      /Greatest: \$1\.00/,
    );
  });

  it("a run points out faults of the test, and counts each iteration's tokens", async () => {
    const rows = "input,expected\nAn urgent lamp,air\nan urgent  lamp,sea\nA vase,road\nA cup,road\n";
    let count = 0;
    const reply = ({ model }: ChatRequest) =>
      model === "reflect" ? `<proposal>Air or road. ${LEARNED_RULE} ${++count}</proposal>` : undefined;
    const { json } = await project({ "few.csv": rows }, { reply });
    const { warnings, testFaults, usage } = await json([...FEW_ROWS, "--max-iterations", "5"]);
    assert.match(warnings.join(), /equal inputs with different answers, on lines 2 and 3/);
    assert.match(testFaults.join(), /Every version that was tried fails the same 1 example \(few\.csv:3\)/);
    const [{ evaluatorCalls, reflections, inputTokens, cost }] = usage.byIteration;
    assert.deepEqual([inputTokens, cost], [100 * (evaluatorCalls + reflections), null]);
    const flat = await json([...SEED_FLAGS, "--evaluator", "echo 0.5", "--max-iterations", "6"]);
    assert.match(flat.testFaults.join(), /every call the same score, 0\.5/);
  });

  it("draft keeps to the cost limit, saves what it paid for, and names a refusal", async () => {
    let count = 0;
    const reply = ({ messages }: ChatRequest) =>
      JSON.stringify(
        messages[0].content.includes('"cases"')
          ? { cases: [{ input: `Crate ${++count}` }] }
          : { criteria: ["The output is right."] },
      );
    const { gepa, models, model } = await project({}, { reply, cost: 1 });
    const { stdout, stderr } = await gepa(["draft", ...models, ...SEED_FLAGS, "--max-cost", "3"]);
    assert.match(stdout, /Wrote 2 model-written rows/);
    assert.match(stderr, /ended early.*cost limit of \$3/);

    model.options.reply = () => ({ status: 400, error: { message: "No." } });
    const refused = await gepa(["draft", ...models, ...SEED_FLAGS, "--name", "other"]);
    assert.match(refused.stderr, /refused the request: 400 No\.\n$/);
  });

  it("replay keeps the task's cost limit beside a limit of calls", async () => {
    const { json, gepa, model } = await project({}, { cost: 0.001 });
    const { runDir } = await json([...MANY_ROWS, "--max-cost", "4"]);
    model.options.cost = 1;
    model.requests.length = 0;
    await gepa(["replay", runDir, "--base-url", model.url, "--max-calls", "12"]);
    assert.equal(model.requests.length, 4);
  });

  it("draft writes marked rows and a rubric, overwrites nothing, and the verdict says who wrote them", async () => {
    let count = 0;
    const reply = (request: ChatRequest) => {
      const { content } = request.messages[0];
      if (isCritic(request)) return JSON.stringify({ score: Number(content.includes("<output>\nair")) });
      if (content.includes('"criteria"')) return '```json\n{"criteria": ["The output says air."]}\n```';
      const cases = () => Array.from({ length: 5 }, () => ({ input: `An urgent crate ${++count}` }));
      return content.includes('"cases"')
        ? JSON.stringify({
            cases: [...["…", "[C]", '{"answer": "air"'].map((input) => ({ input })), ...cases()],
          })
        : undefined;
    };
    const { gepa, json, read, models } = await project({ "seed.rubric.md": "Mine" }, { reply });
    await gepa(["draft", ...models, ...SEED_FLAGS, "--count", "24"]);
    assert.equal(read("seed.rubric.md"), "Mine");
    assert.match(
      read("seed-2.rubric.md"),
      /^<!-- Model-written, by reflect\..*\n\n- The output says air\.\n$/,
    );
    assert.equal(read("seed-2.rows.jsonl").match(/crate \d+","origin":"model-written"/g)!.length, 24);
    const { verdict } = await json([
      ...SEED_FLAGS,
      "--dataset",
      "seed-2.rows.jsonl",
      "--critic",
      "seed-2.rubric.md",
    ]);
    assert.match(verdict.sentence, /^Better: .* A model wrote these rows, so real inputs may differ\.$/);
  });

  const refused: [string[], RegExp][] = [
    [["--critic", "rubrik.md"], /rubrik\.md: there is no such file/],
    [["--scorer", "equal"], /--scorer\.checks\.0\.type/],
    [["--scorer", "equals", "--set", "colour=1"], /--set\.colour: there is no such setting/],
    [["--scorer", "equals", "--weight", "tone=2"], /--weight takes one of checks/],
    [["--scorer", "equals", "--research"], /Web research needs a reflection model of/],
    [["--scorer", "equals", "--tools", "../tools.json"], /outside the workspace/],
    [["--speed", "echo 1", "--output-command", "echo a"], /needs checks, a critic or a command/],
    [
      ["--evaluator-json", '{"type":"http","url":"http://127.0.0.1:9","keyVariable":"OPENAI_API_KEY"}'],
      /must start with GEPA_/,
    ],
  ];
  for (const [flags, message] of refused) {
    it(`${flags.join(" ")} is refused before any call`, async () => {
      const { json, model } = await project();
      const { exitCode, error } = await json([...SEED_FLAGS, "--dataset", "few.csv", ...flags]);
      assert.deepEqual([exitCode, model.requests.length], [2, 0]);
      assert.match(error!, message);
    });
  }

  it("an editor's model is refused by name", async () => {
    const { stderr, exitCode } = await (
      await project()
    ).gepa(["evaluate", ...FEW_ROWS, "--task-model", "vscode/copilot/gpt"]);
    assert.equal(exitCode, 2);
    assert.match(stderr, /\(vscode\/copilot\/gpt\) exists only inside the editor/);
  });
});
