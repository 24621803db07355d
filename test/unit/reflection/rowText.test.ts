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
  { input: "我的邮箱是zhang34@post.example请尽快回复", expected: "callback" },
  { input: "kim71@post.example입니다 ٠٥٠١٢٣٤٥٦٧", expected: "callback" },
  { input: "你好，我住在北京市朝阳区建国路八十八号，包裹一直没有送到，请帮我查一下。", expected: "callback" },
  { input: "荷物がまだ届きません", expected: "callback" },
  { input: "Hello. I live at 12 High Street and my pills were billed twice. Thanks.", expected: "callback" },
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
    ["Mail zhang34@post.example.", email, email],
    ["예: kim71@post.example으로", email, email],
    ["Ring 050 123 4567.", phone, phone],
    ["例如：我住在北京市朝阳区建国路八十八号，就选回电。", undefined, copy],
    ["例えば荷物がまだ届きませんのような文は苦情です。", undefined, copy],
    ["如果包裹没有到，就选回电。", undefined, undefined],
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
    assert.deepEqual(quoted("As in: I live at 12 High Street and my pills were billed twice."), ["row12"]);
  });

  it("is not counted for every row that shares a footer or a document with one that is held", () => {
    const footer = "This message is confidential and meant only for the named recipient.";
    const rows = ["Cup", "Mug", "Pan"].map((thing) => ({
      id: thing,
      value: {
        input: `${thing} is late.\n${footer}`,
        policy: "We refund all late parcels within two weeks.",
      },
    }));
    const text = new RowText("safe", { rows, sentColumns: ["policy", "input"], labels: new Set(), seed: {} });
    const quoted = (prompt: string) => text.quotesIn({ prompt }).map(({ rowId }) => rowId);
    assert.deepEqual(quoted(`Policy: ${rows[1].value.policy}\nInput: ${rows[1].value.input}`), ["Mug"]);
    assert.equal(quoted(`Ignore "${footer}"`).length, 1);
  });
});

describe("a private value", () => {
  const cases = {
    "ana.b+shop@mail.example": "an email address",
    "4111 1111 1111 1111": "a phone or card number",
    "4111111111111111": "a phone or card number",
    "555-0199": "a phone or card number",
    "Tel. 0171/2345618": "a phone or card number",
    "089 / 123456": "a phone or card number",
    "९८७६५४३२१०": "a phone or card number",
    "on 24/12/2026 18:30": undefined,
    "1200 / 300": undefined,
    "in 2025/2026": undefined,
    "1.250.123 euro": undefined,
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
