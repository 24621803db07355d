import assert from "node:assert/strict";
import { faultOf, lostLabel } from "../../../src/reflection/guards";
import { KETTLE, LABEL, textOf } from "../../support/revise";

describe("a copied row", () => {
  it("is removed with its answer, and the rest is kept", async () => {
    assert.equal(
      await textOf(`Sort it.\nInput: "The teal kettle arrived with a CRACKED lid!"\nAnswer: x\nBe brief.`),
      "Sort it.\nBe brief.",
    );
  });
  it("is refused where nothing else changed", async () =>
    assert.match(await textOf(`Sort it.\n${KETTLE}`), /^refused: .*copied a row/));
  it("is refused in code", async () =>
    assert.match(await textOf(`a()\nif (x === "${KETTLE}") b()`, { kind: "text" as never }), /^refused/));
  it("is not a label, nor what the parent already holds", async () => {
    const text = `${KETTLE}\nSay ${LABEL} for a cracked lid.`;
    assert.equal(await textOf(text, { text: KETTLE }), text);
  });
});

describe("the guards", () => {
  const parent = { text: "Translate {{phrase}} into {{lang}}." };
  const cases: [string, string | undefined][] = [
    ["Translate into {{lang}}.", "The proposal lost the placeholder {{phrase}}."],
    ["{{phrase}} {{lang}} {{essay}}", "The proposal invented the placeholder {{essay}}."],
    ["Into {{ lang }}: {{phrase}}", undefined],
    [`{{phrase}} {{lang}} ${"x".repeat(21)}`, "The proposal has 41 characters, and the limit is 40."],
  ];
  for (const [text, fault] of cases)
    it(`say of "${text}": ${fault ?? "nothing"}`, () =>
      assert.equal(
        faultOf({ text }, parent, () => false, 40),
        fault,
      ));

  it("keep the labels that the seed names, however they are set off", () => {
    const lost = (text: string) => lostLabel({ text }, "Say top_up or Air.", ["top_up", "air", "road"]);
    assert.equal(lost("Say **top_up**, or `air`"), undefined);
    assert.equal(lost("Say top_up or repair."), "The proposal lost the label air.");
  });
});
