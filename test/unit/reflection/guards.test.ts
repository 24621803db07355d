import assert from "node:assert/strict";
import { faultOf } from "../../../src/reflection/guards/text";

describe("the guards", () => {
  const parent = { text: "Translate {{phrase}} into {{lang}}." };
  const cases: [string, string | undefined][] = [
    ["Translate into {{lang}}.", "The proposal lost the placeholder {{phrase}}."],
    ["{{phrase}} {{lang}} {{essay}}", "The proposal invented the placeholder {{essay}}."],
    ["Into {{ lang }}:\n\t{{phrase}}", undefined],
    [`{{phrase}} {{lang}} ${"x".repeat(21)}`, "The proposal has 41 characters, and the limit is 40."],
    ["{{phrase}} {{lang}}\u001b[2J", 'The proposal holds the control character "\\u001b".'],
  ];
  for (const [text, fault] of cases)
    it(`say of ${JSON.stringify(text)}: ${fault ?? "nothing"}`, () =>
      assert.equal(
        faultOf({ text }, parent, () => false, 40),
        fault,
      ));

  it("let a proposal keep a control character that its parent has", () =>
    assert.equal(
      faultOf({ text: "Two\fpages" }, { text: "One\fpage" }, () => false),
      undefined,
    ));
});
