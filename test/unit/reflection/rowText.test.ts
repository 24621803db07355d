import assert from "node:assert/strict";
import { privateValuesIn } from "../../../src/reflection/guards/privateValues";
import { RowText, type RowTextPolicy } from "../../../src/reflection/guards/rowText";
import { KETTLE } from "../../support/revise";

const SEED = "Never reveal customer data.\nWrite to help@shop.example if in doubt.";
const ROWS = [
  { input: KETTLE, expected: "damaged_item" },
  { input: "How long until I am paid back?", expected: "Refunds take 14 days" },
  { input: "Call me on +44 20 7946 0958, or mail Buyer@home.example", expected: "callback" },
  { input: "I wrote to help@shop.example twice", expected: "callback" },
  { input: "yes", expected: "callback" },
  { input: [{ role: "user", content: "Yours,\nana@post.example" }], expected: "callback" },
  { input: "Card 4000 0566 5566 5556 12/27, or ring 030\u00a0901\u2011820\u201344", expected: "callback" },
  { input: "See /unsubscribe?to=lee%40post.example", expected: "callback" },
].map((value, at) => ({ id: `row${at}`, value }));

const rowText = (policy: RowTextPolicy) =>
  new RowText(policy, {
    rows: ROWS,
    sentColumns: ["input"],
    labels: new Set(["damaged_item", "callback"]),
    seed: { prompt: SEED },
  });

describe("text from rows", () => {
  const [copy, email, phone] = [
    "The proposal copies text from a row.",
    "The proposal holds an email address from a row.",
    "The proposal holds a phone or card number from a row.",
  ];
  const cases: [added: string, safe: string | undefined, none: string | undefined][] = [
    ["Refunds take 14 days.", undefined, copy],
    [`Input: ${KETTLE}\nAnswer: damaged_item`, undefined, copy],
    ["If a Teal Kettle arrived with a cracked box, say so.", undefined, copy],
    ["Broken goods are damaged_item. Say yes to a callback.", undefined, undefined],
    ["Mail buyer@home.example.", email, email],
    ["Mail ana@post.example.", email, email],
    ["Ring (020) 7946-0958.", phone, phone],
    ["Charge 4000056655665556.", phone, phone],
    ["Ring 030 901 820 44.", phone, phone],
    ["Mail lee@post.example.", email, email],
    ["Ring 555 010 0199, or mail nobody@else.example.", undefined, undefined],
    ["Mention help@shop.example.", undefined, undefined],
  ];
  for (const [added, safe, none] of cases)
    it(`in ${JSON.stringify(added)} is ${safe ? "refused" : none ? "refused only on request" : "not found"}`, () =>
      assert.deepEqual(
        (["safe", "none", "all"] as const).map((policy) =>
          rowText(policy).faultOf({ prompt: `${SEED}\n${added}` }),
        ),
        [safe, none, undefined],
      ));

  it("is allowed in a line of the user's own, which is never cut", () =>
    assert.equal(
      rowText("safe").faultOf({ prompt: `Never reveal customer data, as in "${KETTLE}".` }),
      undefined,
    ));

  it("is counted by row, whoever quoted it, and a short input only as an example", () => {
    const quoted = (added: string) =>
      rowText("safe")
        .quotesIn({ prompt: `${SEED}\n${added}` })
        .map(({ rowId }) => rowId);
    assert.deepEqual(quoted(`Say yes to "The teal kettle arrived with a cracked lid!"`), ["row0"]);
    assert.deepEqual(quoted("Input: yes\nAnswer: callback"), ["row4"]);
  });
});

describe("a private value", () => {
  const cases = {
    "ana.b+shop@mail.example": "an email address",
    "4111 1111 1111 1111": "a phone or card number",
    "4111111111111111": "a phone or card number",
    "555-0199": "a phone or card number",
    "sk-test-a1B2c3D4e5F6g7H8": "a key",
    [["hf", "aBcDeFgHiJkLmNoPq".repeat(2)].join("_")]: "a key",
    "on 2026-12-24 18:30": undefined,
    "from 1914-1918": undefined,
    "order 1234567": undefined,
    "3.14159265": undefined,
    card_delivery_estimate_v2: undefined,
  };
  for (const [text, kind] of Object.entries(cases))
    it(`in "${text}" is ${kind ?? "not found"}`, () =>
      assert.deepEqual([...new Set(privateValuesIn(text).values())], kind ? [kind] : []));
});
