import assert from "node:assert/strict";
import { checkSchema, type Check } from "../../../src/datasets/checkSchema";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { PromptTemplate } from "../../../src/requests/promptTemplate";
import { RequestRefused, type Message, type Reply, type ToolCall } from "../../../src/models/chatModel";
import { Problem } from "../../../src/problem";
import { NO_ROW, type Row } from "../../../src/record/row";
import { fakeContext } from "../../support/callContext";
import { checksOn, scorerOf } from "../../support/checks";

const EQUALS: Check = { type: "equals" };
const CONTAINS: Check = { type: "contains" };
const rowOf = (value: Row["value"]): Row => ({ id: "row", value, file: "rows.csv", line: 4 });
const ROW = rowOf({ input: "An urgent lamp", expected: "air" });

function evaluatorOf(checks: Check[], reply: Reply | Error, row = ROW) {
  const sent: Message[] = [];
  const complete = async (messages: readonly Message[]) => {
    sent.push(...messages);
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const evaluator = checksOn({ complete }, new PromptTemplate([row], DEFAULT_COLUMNS, {}), checks);
  return { sent, evaluate: () => evaluator.evaluate({ prompt: "Sort." }, row, fakeContext()) };
}

describe("a check", () => {
  const PERSON = { type: "object", required: ["name"], properties: { age: { type: "integer" } } };
  const call = (name: string, given: object): ToolCall[] => [{ name, arguments: JSON.stringify(given) }];
  const FIND = { name: "find", arguments: { city: "Oslo", bikes: 2 } };
  const cases: [
    Check,
    output: string | ToolCall[],
    expected: Row["value"],
    score: number,
    feedback?: RegExp,
  ][] = [
    [EQUALS, " air\n", "air ", 1],
    [EQUALS, "cafe\u0301", "café", 1],
    [EQUALS, "one\r\ntwo", "one\ntwo", 1],
    [EQUALS, "Air", "air", 0, /^Wrong: the right answer is "air"/],
    [{ ...EQUALS, ignoreCase: true }, "AIR", "air", 1],
    [EQUALS, "By air.", "air", 0, /^Nearly/],
    [EQUALS, "unsafe", "safe", 0, /^Wrong/],
    [EQUALS, "10", "1", 0, /^Wrong/],
    [EQUALS, "7", "007", 0, /^Wrong/],
    [EQUALS, "", "air", 0, /^Wrong/],
    [EQUALS, '{ "b": 2, "a": 1 }', { a: 1, b: 2 }, 1],
    [{ ...EQUALS, value: "To {{input}}" }, "To Oslo", "", 1],
    [CONTAINS, "By air.", "air", 1],
    [CONTAINS, "By road.", ".*", 0, /must contain "\.\*"/],
    [{ ...CONTAINS, value: ["air", "sea"] }, "air", "", 0, /must contain "sea"\.$/],
    [{ ...CONTAINS, value: ["air", "sea"], any: true }, "air", "", 1],
    [{ ...CONTAINS, value: "refund", negate: true }, "A refund", "", 0, /must not contain "refund"/],
    [{ ...CONTAINS, value: "refund", negate: true }, "Sorry", "", 1],
    [{ type: "startsWith" }, "Dear rider", "Dear", 1],
    [{ type: "endsWith" }, "Dear rider", "Dear", 0, /must end with "Dear"/],
    [{ type: "regex" }, "2026-12\n", "^\\d{4}-\\d{2}$", 1],
    [{ type: "regex" }, "soon", "^\\d+$", 0, /must match \/\^\\d\+\$\//],
    [{ type: "number" }, "3 crates at 411.5 make 1,234.5.", "1234.5", 1],
    [{ type: "number" }, "It is −4", -4, 1],
    [{ type: "number" }, "It is -$5", -5, 1],
    [{ type: "number" }, "3,5", 5, 0, /written with a comma/],
    [{ type: "number" }, "Pages 3-4", 4, 1],
    [{ type: "number", tolerance: 0.1 }, "0.3", "0.4", 1],
    [
      { type: "number", tolerance: 0.05, relative: true },
      "106",
      "100",
      0,
      /within 5 of 100, and its last number is 106/,
    ],
    [{ type: "number" }, "None", 0, 0, /has no number/],
    [{ type: "json" }, "[1]", "", 1],
    [{ type: "json" }, "```json\n{}\n```", "", 0, /^Nearly: .*no fence/],
    [{ type: "json", inText: true }, 'Here: {"a": "}"} done', "", 1],
    [{ type: "json" }, '{"a": [1],}', "", 0, /not valid JSON/],
    [{ type: "jsonSchema", value: PERSON }, '{"name": "A", "age": 3}', "", 1],
    [
      { type: "jsonSchema", value: PERSON },
      '{"age": "3"}',
      "",
      0,
      /required property 'name'; \/age must be integer/,
    ],
    [
      { type: "jsonFields" },
      '{"a": 1, "b": {"c": "y"}, "d": 0}',
      { a: 1, b: { c: "x" } },
      0.5,
      /b\.c must be "x", and is "y"/,
    ],
    [{ type: "jsonFields", fields: ["a"] }, '{"a": 1}', '{"a": 1, "b": 2}', 1],
    [{ type: "jsonFields" }, "{}", { constructor: 1 }, 0, /constructor must be 1, and is missing/],
    [{ type: "length", max: 2 }, "🚲🚲", "", 1],
    [{ type: "length", max: 2, unit: "words" }, "a b c", "", 0, /at most 2 words, and has 3/],
    [{ type: "toolCall" }, call("find", { city: "Oslo", bikes: 2, extra: 1 }), FIND, 1],
    [
      { type: "toolCall" },
      call("find", { city: "Rome", bikes: 2 }),
      FIND,
      0.75,
      /city must be "Oslo", and is "Rome"/,
    ],
    [
      { type: "toolCall" },
      [{ name: "find", arguments: "{oops" }],
      FIND,
      0.5,
      /city must be "Oslo", and is missing/,
    ],
    [{ type: "toolCall" }, call("book", {}), "find", 0, /must call find, and called book/],
    [{ type: "toolCall", negate: true }, call("book", {}), "", 0, /must not call a tool/],
  ];
  for (const [check, output, expected, score, feedback] of cases) {
    it(`${JSON.stringify([check, output, expected])} scores ${score}`, async () => {
      const reply = typeof output === "string" ? { text: output } : { text: "", toolCalls: output };
      const row = rowOf({ input: "Oslo", expected });
      const outcome = await evaluatorOf(
        [checkSchema.parse(check)],
        { ...reply, cutOff: false },
        row,
      ).evaluate();
      assert.equal(outcome.status === "scored" && outcome.score, score);
      assert.match(outcome.diagnostics.feedback ?? "", feedback ?? /^$/);
    });
  }

  for (const check of [
    { type: "length" },
    { type: "equals", tolerance: 1 },
    { type: "critic" },
    { type: "length", min: 2, max: 1 },
  ]) {
    it(`${JSON.stringify(check)} is refused`, () =>
      assert.equal(checkSchema.safeParse(check).success, false));
  }
});

describe("checks on a model", () => {
  const AIR = { text: "air", cutOff: false };

  it("score a right answer that the model was never shown", async () => {
    const { evaluate, sent } = evaluatorOf([EQUALS], AIR);
    assert.deepEqual(await evaluate(), { status: "scored", score: 1, output: "air", diagnostics: {} });
    assert.deepEqual(
      sent.map(({ content }) => content),
      ["Sort.", "An urgent lamp"],
    );
  });

  it("give their weighted mean, the row's own included, and an objective for each name", async () => {
    const row = rowOf({
      input: "a",
      expected: "air",
      checks: [{ type: "contains", value: "Team:", objective: "form" }],
    });
    const checks = [{ ...CONTAINS, weight: 3, objective: "label" }];
    assert.deepEqual(await evaluatorOf(checks, { text: "air, since", cutOff: true }, row).evaluate(), {
      status: "scored",
      score: 0.75,
      objectives: { label: 1, form: 0 },
      output: "air, since",
      diagnostics: {
        feedback: 'Wrong: the output must contain "Team:". The output was cut off at its length limit.',
      },
    });
  });

  it("fail the row when its request is refused", async () => {
    const outcome = await evaluatorOf([EQUALS], new RequestRefused("Too long.", true)).evaluate();
    assert.deepEqual(outcome, { status: "failed", error: "Too long.", diagnostics: {} });
  });

  it("fail the row on which a pattern never ends", async () => {
    const reply = { text: `${"a".repeat(60)}!`, cutOff: false };
    assert.equal(
      (await evaluatorOf([{ type: "regex", value: "^(a+)+$" }], reply).evaluate()).status,
      "failed",
    );
  });

  it("lower no score when the system fails", async () => {
    const problem = new Problem("system", "No credit.");
    await assert.rejects(evaluatorOf([EQUALS], problem).evaluate(), problem);
  });

  const unfit: [Check[], Row, RegExp][] = [
    [
      [EQUALS],
      rowOf({ input: "a", expected_output: "air" }),
      /^rows\.csv, line 4: .*no "expected" .* such as expected_output,/,
    ],
    [[EQUALS], rowOf({ input: "a", expected: " " }), /no "expected" \(it has input\)/],
    [[EQUALS], NO_ROW, /nothing to compare with/],
    [[{ type: "number" }], rowOf({ expected: "0,75" }), /line 4: .*"0,75" is not one number/],
    [[{ type: "regex" }], rowOf({ expected: "(" }), /line 4: .*Invalid regular expression/],
    [[{ type: "jsonSchema", value: { type: "nothing" } }], ROW, /^In the evaluator, the jsonSchema check/],
    [[{ type: "jsonFields" }], ROW, /not a JSON object/],
    [[], ROW, /this row has no checks/],
    [[], rowOf({ checks: [{ type: "equals", valu: 1 }] }), /a check is wrong/],
    [
      [],
      rowOf({ checks: [{ type: "unsupported", name: "python" }] }),
      /the assertion "python" is not supported/,
    ],
  ];
  for (const [checks, row, message] of unfit) {
    it(`refuse ${JSON.stringify([checks, row.value])} before any call`, () =>
      assert.rejects(scorerOf(checks).checkRows([row]), { kind: "input", message }));
  }

  it("take 0 and false for answers, and go without an assertion only when told to", async () => {
    const unsupported = rowOf({ expected: "a", checks: [{ type: "unsupported", name: "python" }] });
    await assert.doesNotReject(
      scorerOf([EQUALS], ["python"]).checkRows([
        rowOf({ expected: 0 }),
        rowOf({ expected: false }),
        unsupported,
      ]),
    );
  });
});
