import assert from "node:assert/strict";
import type { Check } from "../../../src/datasets/checkSchema";
import { RequestRefused } from "../../../src/models/chatModel";
import { Problem } from "../../../src/problem";
import { NO_ROW, type Row } from "../../../src/record/row";
import { scorerOf } from "../../support/checks";
import { CONTAINS, EQUALS, evaluatorOf, ROW, rowOf } from "./checked";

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
    assert.deepEqual(outcome, { status: "failed", error: "Too long.", isLasting: true, diagnostics: {} });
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
      /^rows\.csv has no column "expected"\. .* such as expected_output, in the task's columns\.expected\.$/,
    ],
    [[EQUALS], rowOf({ input: "a", expected: " " }), /line 4: this row has no "expected"/],
    [[EQUALS], NO_ROW, /nothing to compare with/],
    [[{ type: "number" }], rowOf({ expected: "3 or 4" }), /line 4: .*"3 or 4" is not one number/],
    [[{ type: "number", any: true }], rowOf({ expected: [3, "few"] }), /"few" is not one number/],
    [[{ ...EQUALS, any: true }], rowOf({ expected: [] }), /lists no right answer/],
    [[{ ...CONTAINS, any: true }], rowOf({ expected: ["a", ""] }), /lists an empty answer/],
    [[{ type: "toolCall" }], rowOf({ input: "a", tool: "find" }), /no column "expected"/],
    [[{ type: "toolCall" }], rowOf({ expected: "find(city='Oslo')" }), /it is not a name/],
    [[{ type: "toolCall" }], rowOf({ expected: [{ tool: "find" }] }), /it is not a name/],
    [[{ type: "regex" }], rowOf({ expected: "(" }), /line 4: .*Invalid regular expression/],
    [[{ type: "jsonSchema", value: { type: "nothing" } }], ROW, /^checks\.0\.value: the jsonSchema check/],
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
