import assert from "node:assert/strict";
import { HAS_RULE, inputOf, MANY_ROWS, proposing, SEED_FLAGS, useProjects } from "../../support/cli";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import type { ScriptOptions } from "../../support/scriptedModel";

/** One parcel in five goes by air, and counts four times. */
const ROWS = Array.from({ length: 300 }, (_, at) =>
  at % 5 === 0
    ? { input: `An urgent crate #${at}#`, expected: "air", worth: 4 }
    : {
        input: `A ${at % 5 === 1 || at % 15 === 2 ? "light" : "slow"} crate #${at}#`,
        expected: "road",
        worth: "",
      },
);

/** The rule finds every air parcel, and sends more than as many light ones there too. So it lowers the plain mean. */
const overeager: ScriptOptions["reply"] = (request) =>
  request.model === "task"
    ? request.messages[0].content.includes(LEARNED_RULE) && /urgent|light/.test(inputOf(request))
      ? "air"
      : "road"
    : proposing((parent) => `${parent}\n${LEARNED_RULE}`)(request);

const RUN = [...MANY_ROWS, "--max-iterations", "1", "--max-calls", "800", "--without", "examples"];

describe("a task's metric", () => {
  const project = useProjects();
  const lopsided = () => project({ "many.json": ROWS }, { reply: overeager });

  it("is the plain mean by default, which keeps a prompt that always gives the common label", async () => {
    const { best } = await (await lopsided()).json(RUN);
    assert.equal(best!.text, SEED);
  });

  for (const [name, flags, told] of [
    ["macro-F1", ["--metric", "macro-f1"], /each label counts the same/],
    ["balanced accuracy", ["--metric", "balanced-accuracy"], /each label counts the same/],
    ["weighted mean", ["--weight-column", "worth"], /"worth" says how much a row counts/],
  ] as const)
    it(`chooses and confirms by ${name}, though more rows break than are fixed`, async () => {
      const { json, requestsTo, jsonOf } = await lopsided();
      const { best, verdict, runDir } = await json([...RUN, ...flags]);
      assert.ok(best!.text.includes(LEARNED_RULE));
      assert.match(verdict.sentence, new RegExp(`^Better: \\+\\d+ points in ${name} \\(90% interval \\+`));
      assert.ok(verdict.broken > verdict.fixed, verdict.sentence);
      assert.match(requestsTo("reflect")[0].messages[0].content, told);
      assert.deepEqual((await jsonOf(["show", runDir])).best, best);
    });

  it("is what gepa evaluate gives and gates on", async () => {
    const { jsonOf, models } = await lopsided();
    const evaluate = (...flags: string[]) =>
      jsonOf(["evaluate", ...models, ...MANY_ROWS, "--min-score", "0.7", ...flags]);
    const [plain, f1] = [await evaluate(), await evaluate("--metric", "macro-f1")];
    assert.deepEqual([plain.score, plain.exitCode, f1.exitCode], [0.8, 0, 3]);
    assert.match(f1.sentence, /^It scores 44\.4% in macro-F1 on 210 rows\./);
  });

  it("names what is wrong with the rows or the evaluator, before any call", async () => {
    const { optimize, write, model } = await lopsided();
    const refusal = async (flags: string[], cause: RegExp) => {
      const { stderr, exitCode } = await optimize(flags);
      assert.match(stderr, cause);
      assert.equal(exitCode, 2);
    };
    const own = [...SEED_FLAGS, "--scorer", "equals", "--dataset", "own.csv"];
    write("own.csv", "input,expected,worth\na,one,2\nb,two,heavy\nc,three,\n");
    await refusal([...own, "--weight-column", "worth"], /own\.csv, line 3: "worth" must be a number above 0/);
    await refusal([...own, "--weight-column", "wroth"], /no row has a value in "wroth"/);
    await refusal([...own, "--metric", "macro-f1"], /sorts rows into a few labels/);
    const byCommand = [...SEED_FLAGS, "--evaluator", HAS_RULE, "--dataset", "many.json"];
    await refusal([...byCommand, "--metric", "macro-f1"], /which label each output gives/);
    assert.equal(model.requests.length, 0);
  });
});
