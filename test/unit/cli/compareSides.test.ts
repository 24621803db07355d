import assert from "node:assert/strict";
import { inputOf, MANY_ROWS, parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import { commitAll } from "../../support/git";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import { chunk, type ChatRequest } from "../../support/scriptedModel";

const EDITED = `${SEED}${LEARNED_RULE}\n`;
const QUESTIONS = parcelRows(12).map(({ input }) => ({ input }));
/** It notes each call in a file that is no part of the project. */
const PROGRAM = `echo "$GEPA_TASK_MODEL" >> .gepa/calls
if [ "$GEPA_TASK_MODEL" != small ] && grep -q Urgent "$GEPA_CANDIDATE_FILE" && grep -q urgent "$GEPA_EXAMPLE_FILE"
then echo air; else echo road; fi`;
const PROGRAM_FLAGS = [
  ...SEED_FLAGS,
  "--output-command",
  "sh run.sh",
  "--scorer",
  "equals",
  "--dataset",
  "few.csv",
];

const outputsIn = (request: ChatRequest) =>
  /<first>\n(.*)\n<\/first>\n\n<second>\n(.*)\n/.exec(inputOf(request))?.slice(1);
const picking = (pick: (outputs: string[]) => string) => (request: ChatRequest) => {
  const outputs = outputsIn(request);
  return outputs && JSON.stringify({ reason: "It is quicker.", better: pick(outputs) });
};

describe("the sides of a comparison", () => {
  const plainProject = useProjects();
  const project = async (...given: Parameters<typeof plainProject>) => {
    const made = await plainProject(...given);
    made.env.GEPA_REUSE_REPLIES = undefined;
    return made;
  };

  it("may be two models, each with its own cost and time, whatever replies are kept", async () => {
    const cheap = {
      chunks: [
        chunk({ content: "road" }, "stop"),
        { choices: [], usage: { prompt_tokens: 50, completion_tokens: 1, cost: 0.001 } },
      ],
    };
    const { jsonOf, models, requestsTo } = await project(
      { "seed.txt": EDITED },
      { cost: 0.004, reply: ({ model }) => (model === "reflect" ? cheap : undefined) },
    );
    await jsonOf(["evaluate", ...models, ...MANY_ROWS]);
    const { sides, look, verdict } = await jsonOf([
      "compare",
      ...models,
      ...MANY_ROWS,
      "--against-model",
      "reflect",
      "--confirm",
    ]);
    assert.deepEqual([look.scores, verdict.scores, requestsTo("reflect").length], [[0.5, 1], [0.5, 1], 60]);
    const looked = await jsonOf(["compare", ...models, ...MANY_ROWS, "--against-model", "reflect"]);
    assert.equal(requestsTo("reflect").length, 60);
    assert.match(JSON.stringify(looked), /Better, but not confirmed: for task against reflect, \+50 points/);
    for (const both of [sides, looked.sides])
      assert.deepEqual(
        both.map(({ name, cost, tokens, seconds }) => [name, cost.toFixed(3), tokens, seconds > 0]),
        [
          ["reflect", "0.001", 51, true],
          ["task", "0.004", 110, true],
        ],
      );
  });

  it("may be two models of a program, which is told their names", async () => {
    const { jsonOf, read } = await project({ "seed.txt": EDITED, "run.sh": PROGRAM });
    const flags = ["compare", ...PROGRAM_FLAGS, "--against-model", "small"];
    assert.match((await jsonOf(flags)).error, /Name the model that your program uses now/);
    const { look, sides } = await jsonOf([...flags, "--task-model", "large"]);
    assert.deepEqual([look.scores, sides[0].cost, sides[0].seconds > 0], [[0.5, 1], null, true]);
    assert.deepEqual(read(".gepa/calls").trim().split("\n").sort(), [
      ...Array(8).fill("large"),
      ...Array(8).fill("small"),
    ]);
  });

  it("of a program are run only for the new text, until another file of the project changes", async () => {
    const { jsonOf, read, write, folder } = await project({ "run.sh": PROGRAM, "helper.txt": "one" });
    commitAll(folder);
    const callsAfter = async (file: string, text: string) => {
      write(file, text);
      assert.deepEqual((await jsonOf(["compare", ...PROGRAM_FLAGS])).look.scores, [0.5, 1]);
      return read(".gepa/calls").length;
    };
    assert.equal(await callsAfter("seed.txt", EDITED), 16);
    assert.equal(await callsAfter("seed.txt", `${EDITED}Be brief.\n`), 24);
    assert.equal(await callsAfter("helper.txt", "two"), 40);
  });

  it("of a program find no answers in their copies of the project", async () => {
    const program = "if grep -qs road few.csv; then echo air; else echo road; fi";
    const { jsonOf } = await project({ "seed.txt": EDITED, "old.txt": SEED, "run.sh": program });
    const { look } = await jsonOf(["compare", ...PROGRAM_FLAGS, "--workspace-copy", "--against", "old.txt"]);
    assert.deepEqual([look.rows, look.fixed, look.broken], [8, 0, 0]);
  });

  it("differ by a prompt file's parameters too", async () => {
    const file = (temperature: number) =>
      `modelParameters:\n  temperature: ${temperature}\nmessages:\n  - role: system\n    content: Sort it.\n  - role: user\n    content: "{{input}}"\n`;
    const { jsonOf, models, write, folder, model } = await project({ "a.prompt.yml": file(1) });
    commitAll(folder);
    write("a.prompt.yml", file(0));
    await jsonOf([
      "compare",
      ...models,
      "--seed",
      "a.prompt.yml",
      "--scorer",
      "equals",
      "--dataset",
      "few.csv",
    ]);
    assert.deepEqual(model.requests.map(({ temperature }) => temperature).sort(), [
      ...Array(8).fill(0),
      ...Array(8).fill(1),
    ]);
  });

  it("are scored by the task's metric, whatever goal its search has", async () => {
    const rows = parcelRows(200).filter(({ expected }, at) => expected === "road" || at % 8 === 0);
    const { jsonOf, models } = await project({ "seed.txt": EDITED, "old.txt": SEED, "many.json": rows });
    const flags = [
      "--against",
      "old.txt",
      "--metric",
      "balanced-accuracy",
      "--set",
      "goal=shorter",
      "--confirm",
    ];
    const { look, verdict } = await jsonOf(["compare", ...models, ...MANY_ROWS, ...flags]);
    for (const { scores, gain } of [look, verdict])
      assert.deepEqual(
        [...scores, gain].map((one) => one.toFixed(2)),
        ["0.50", "1.00", "0.50"],
      );
    assert.equal(verdict.margin, undefined);
  });

  it("are run afresh in pairs where the task has no rows", async () => {
    const { jsonOf } = await project({ "seed.txt": EDITED, "old.txt": SEED });
    const command = 'grep -c Urgent "$GEPA_CANDIDATE_FILE" || true';
    const { verdict } = await jsonOf([
      "compare",
      ...SEED_FLAGS,
      "--evaluator",
      command,
      "--against",
      "old.txt",
    ]);
    assert.deepEqual([verdict.status, verdict.basis, verdict.scores], ["confirmed", "inputs", [0, 1]]);
  });

  describe("with no expected answers", () => {
    const judged = async (reply: ReturnType<typeof picking>) => {
      const made = await project(
        { "seed.txt": EDITED, "old.txt": SEED, "open.json": QUESTIONS },
        { reply, cost: 0.001 },
      );
      const flags = [
        "compare",
        ...made.models,
        ...SEED_FLAGS,
        "--dataset",
        "open.json",
        "--against",
        "old.txt",
      ];
      return { ...made, compare: (...more: string[]) => made.jsonOf([...flags, ...more]) };
    };

    it("are judged by a critic in both orders, which sees neither prompt", async () => {
      const { compare, requestsTo } = await judged(
        picking(([first]) => (first === "air" ? "first" : "second")),
      );
      const { look, sentence, rows, sides } = await compare("--critic", "Prefer the quicker way.");
      assert.deepEqual([look.status, look.scores, look.fixed], ["better", [0.25, 0.75], 6]);
      assert.match(sentence, /a critic picked the better of each two outputs, in both orders/);
      assert.deepEqual(rows[0].sides[1], { output: "air", score: "1", critic: "It is quicker." });
      assert.deepEqual(
        sides.map(({ tokens }) => tokens),
        [110, 110],
      );
      const asked = requestsTo("reflect");
      assert.deepEqual(asked.map((one) => outputsIn(one)!.join()).sort(), [
        ...Array(6).fill("air,road"),
        ...Array(6).fill("road,air"),
      ]);
      assert.ok(
        asked.every((one) => inputOf(one).includes("Prefer the quicker") && !inputOf(one).includes("depot")),
      );
      assert.equal(requestsTo("task").length, 24);
    });

    it("tie where the critic only favours a position", async () => {
      const { look } = await (await judged(picking(() => "first"))).compare();
      assert.deepEqual([look.status, look.scores], ["unclear", [0.5, 0.5]]);
    });

    it("pass no gate where the critic gives no pick", async () => {
      const { look, exitCode } = await (await judged(picking(() => "both"))).compare("--fail-if-worse");
      assert.deepEqual([look.obstacle, look.leftOut, exitCode], ["failures", 6, 1]);
    });
  });
});
