import assert from "node:assert/strict";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { NO_ROW, type Row } from "../../../src/engine/row";
import { complaintOf, type Check } from "../../../src/evaluators/checks";
import { ChecksEvaluator } from "../../../src/evaluators/checksEvaluator";
import { PromptTemplate } from "../../../src/evaluators/promptTemplate";
import { RequestRefused, type Message, type Reply } from "../../../src/models/chatModel";
import { Problem } from "../../../src/problem";
import { fakeContext } from "../../support/callContext";

const EQUALS: Check = { type: "equals" };
const CONTAINS: Check = { type: "contains" };
const rowOf = (value: Row["value"]): Row => ({ id: "row", value, file: "rows.csv", line: 4 });
const ROW = rowOf({ input: "An urgent lamp", expected: "air" });

function evaluatorOf(checks: Check[], reply: Reply | Error = { text: "air", cutOff: false }) {
  const sent: Message[] = [];
  const complete = async (messages: readonly Message[]) => {
    sent.push(...messages);
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const template = new PromptTemplate([ROW], DEFAULT_COLUMNS, {});
  const evaluator = new ChecksEvaluator({ complete }, template, checks, DEFAULT_COLUMNS);
  return { evaluator, sent, evaluate: () => evaluator.evaluate({ prompt: "Sort." }, ROW, fakeContext()) };
}

describe("checks", () => {
  const cases: [Check, output: string, expected: string, complaint: string | undefined][] = [
    [EQUALS, " air\n", "air ", undefined],
    [EQUALS, "cafe\u0301", "café", undefined],
    [EQUALS, "one\r\ntwo", "one\ntwo", undefined],
    [EQUALS, "Air", "air", "Wrong"],
    [{ ...EQUALS, ignoreCase: true }, "AIR", "air", undefined],
    [EQUALS, "By air.", "air", "Nearly"],
    [EQUALS, "unsafe", "safe", "Wrong"],
    [EQUALS, "10", "1", "Wrong"],
    [EQUALS, "", "air", "Wrong"],
    [CONTAINS, "By air.", "air", undefined],
    [CONTAINS, "By road.", ".*", "Wrong"],
  ];
  for (const [check, output, expected, complaint] of cases) {
    it(`${JSON.stringify([check, output, expected])}: ${complaint ?? "passes"}`, () => {
      assert.equal(complaintOf(check, output, expected)?.split(":")[0], complaint);
    });
  }
});

describe("ChecksEvaluator", () => {
  it("scores a right answer that the model was never shown", async () => {
    const { evaluate, sent } = evaluatorOf([EQUALS]);
    assert.deepEqual(await evaluate(), { status: "scored", score: 1, output: "air", diagnostics: {} });
    assert.deepEqual(
      sent.map(({ content }) => content),
      ["Sort.", "An urgent lamp"],
    );
  });

  it("scores the share of checks passed, and says what is wrong", async () => {
    const checks = [CONTAINS, { ...CONTAINS, value: "Team:" }];
    assert.deepEqual(await evaluatorOf(checks, { text: "air, since", cutOff: true }).evaluate(), {
      status: "scored",
      score: 0.5,
      output: "air, since",
      diagnostics: {
        feedback: 'Wrong: the output must contain "Team:". The output was cut off at its length limit.',
      },
    });
  });

  it("fails the row when its request is refused", async () => {
    const outcome = await evaluatorOf([EQUALS], new RequestRefused("Too long.", true)).evaluate();
    assert.deepEqual(outcome, { status: "failed", error: "Too long.", diagnostics: {} });
  });

  it("lowers no score when the system fails", async () => {
    const problem = new Problem("system", "No credit.");
    await assert.rejects(evaluatorOf([EQUALS], problem).evaluate(), problem);
  });

  const unanswered: [Row, RegExp][] = [
    [rowOf({ input: "a", label: "air" }), /^rows\.csv, line 4: .*no "expected" \(it has input, label\)/],
    [rowOf({ input: "a", expected: " " }), /no "expected" \(it has input\)/],
    [NO_ROW, /nothing to compare with/],
  ];
  for (const [row, message] of unanswered) {
    it(`refuses ${JSON.stringify(row.value)} before any call, unless the check has a value`, () => {
      assert.throws(() => evaluatorOf([EQUALS]).evaluator.checkRows([ROW, row]), { kind: "input", message });
      assert.doesNotThrow(() => evaluatorOf([{ ...EQUALS, value: "air" }]).evaluator.checkRows([row]));
    });
  }

  it("takes 0 and false for answers", () => {
    const rows = [rowOf({ expected: 0 }), rowOf({ expected: false })];
    assert.doesNotThrow(() => evaluatorOf([EQUALS]).evaluator.checkRows(rows));
  });
});
