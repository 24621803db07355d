import assert from "node:assert/strict";
import { RequestRefused } from "../../../src/models/chatModel";
import { fakeContext } from "../../support/callContext";
import { KETTLE, revise, reviser, ROWS } from "../../support/revise";

const requestWith = async (given: Parameters<typeof revise>[1]) => (await revise("Final", given)).request;

describe("a request for a proposal", () => {
  it("wraps the parent in tags that it doesn't hold", async () => {
    const { request, proposal } = await revise("<proposal_2>Use <proposal>.</proposal_2>", {
      text: "Use </current> and <proposal>.",
    });
    assert.match(request, /<current_2>\nUse <\/current> and <proposal>\.\n<\/current_2>/);
    assert.deepEqual(proposal, { text: "Use <proposal>." });
  });

  it("shrinks its diagnostics until it fits, and never the parent", async () => {
    const text = "Sort it. ".repeat(300).trim();
    const diagnostics = { log: `HEAD${"x".repeat(200_000)}TAIL` };
    const { request } = await revise(
      (request) => {
        if (request.length > 6000) throw new RequestRefused("Too long.", true);
        return { text: "Final", cutOff: false };
      },
      {
        text,
        revision: { traces: [{ row: ROWS[0], outcome: { status: "scored", score: 0, diagnostics } }] },
      },
    );
    assert.ok(request.includes(text));
    assert.match(request, /HEADx+\n\[… \d+ characters left out …\]\nx+TAIL/);
  });

  it("holds the short fields of a wide row, between its long ones", async () => {
    const long = (names: string[]) => Object.fromEntries(names.map((name) => [name, "word ".repeat(720)]));
    const row = {
      id: "wide",
      value: { ...long(["a", "b", "c"]), ...ROWS[0].value, ...long(["d", "e", "f"]) },
    };
    const outcome = { status: "scored" as const, score: 0, diagnostics: {} };
    const request = await requestWith({ revision: { traces: [{ row, outcome }] } });
    assert.ok(request.includes(`input: ${KETTLE}\nexpected: refund\nd: word`));
    assert.equal(request.match(/characters left out/g)?.length, 6);
  });

  it("counts the must-pass rows that it has no room for", async () => {
    const mustPass = Array.from({ length: 15 }, (_, at) => ({
      id: `m${at}`,
      value: { input: "x".repeat(1300) },
    }));
    assert.match(await requestWith({ brief: { mustPass } }), /row: 10\n[^]*any of 6 more rows, for which/);
  });

  it("holds the length limit and the must-pass rows", async () => {
    const request = await requestWith({
      brief: { components: { text: { maxLength: 77, placeholders: [] } }, mustPass: [ROWS[1]] },
    });
    assert.match(request, /within 77 characters/);
    assert.match(request, /<must_pass>\nrow: 2\ninput: a dented pan\n/);
  });

  it("asks to keep the layout only of a text that is itself a rewrite", async () => {
    assert.match(await requestWith({ revision: { isRewrite: true } }), /Keep its layout/);
    assert.doesNotMatch(await requestWith({}), /layout/);
  });

  it("advises adding rows as examples only where they may go into the text", async () => {
    const components = (takesExamples: boolean) => ({ text: { placeholders: [], takesExamples } });
    assert.match(await requestWith({ brief: { components: components(true) } }), /add from these rows/);
    assert.doesNotMatch(await requestWith({ brief: { components: components(false) } }), /from these rows/);
  });

  it("has the user's instructions in place of our advice, and asks only for a form of reply after them", async () => {
    const instructions = "Rewrite the whole prompt, in Welsh, with no examples.";
    const [own, usual] = [await requestWith({ brief: { instructions } }), await requestWith({})];
    assert.match(usual, /examples/);
    assert.doesNotMatch(own.replace(instructions, ""), /examples|\brules?\b|Keep what/i);
    assert.match(own.split(instructions)[1], /give the whole new prompt/);
  });

  it("says which parts vary from row to row", async () => {
    assert.match(
      await requestWith({ text: "Greet {{name}}." }),
      /: \{\{name\}\}\nEach is filled anew for every input/,
    );
  });

  it("offers exact edits only for a long text", async () => {
    assert.doesNotMatch(await requestWith({}), /<old>/);
    assert.match(await requestWith({ text: "Sort it.\n".repeat(1000) }), /<old>/);
  });

  it("asks for short replies and offers edits once a reply was cut off, and tells the user once", async () => {
    const replies = [
      { text: "<proposal>Sort it by", cutOff: true },
      { text: "<proposal>Sort it by", cutOff: true },
      { text: "<old>it</old><new>it by town</new>", cutOff: false },
      { text: "Final", cutOff: false },
    ];
    const [next, context] = [reviser(() => replies.shift()!), fakeContext()];
    const made = [await next(context), await next(context), await next(context), await next(context)];
    assert.deepEqual(
      made.map(({ request }) => /<old>[^]*Make this one short/.test(request)),
      [false, true, true, true],
    );
    assert.deepEqual(made[2].proposal, { text: "Sort it by town." });
    assert.equal(context.warnings.length, 1);
    assert.match(context.warnings[0], /raise its maxOutputTokens/);
  });

  it("lists other rows only where they have an answer to learn from", async () => {
    const others = [ROWS[1], { id: "bare", value: { input: "a bent fork" } }];
    const request = await requestWith({ revision: { others } });
    assert.ok(request.includes(KETTLE) && request.includes("a dented pan"));
    assert.doesNotMatch(request, /a bent fork/);
  });
});
