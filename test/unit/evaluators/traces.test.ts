import assert from "node:assert/strict";
import fc from "fast-check";
import { withoutAnswers } from "../../../src/datasets/withoutAnswers";
import { CombinedEvaluator } from "../../../src/evaluators/combinedEvaluator";
import { readCommandOutput } from "../../../src/evaluators/commandOutput";
import { HttpEvaluator } from "../../../src/evaluators/httpEvaluator";
import { Tracer } from "../../../src/evaluators/programs/tracer";
import type { Outcome } from "../../../src/record/events";
import { NO_ROW } from "../../../src/record/row";
import { revisionRequest } from "../../../src/reflection/prompts/revision";
import { digest } from "../../../src/text/digest";
import { fakeContext } from "../../support/callContext";
import { useServers } from "../../support/server";

const read = (components: Record<string, string>, inputs: string[], untraceable: string[] = []) => {
  const steps = inputs.map((input) => ({ input, output: "" }));
  return new Tracer(untraceable).read({ steps, recordedSteps: steps }, components);
};

describe("the prompts in a program's steps", () => {
  it("are found with their placeholders filled, and give way to their names", () => {
    const prompt = "  Answer from these notes:\n  {notes}\n  Be kind.\n  Then sign it as %s, please.";
    const { steps, sent } = read({ prompt }, [
      "Answer from these notes:\r\nAlder has 18 docks.\r\nThen sign it as Depot, please.",
    ]);
    assert.deepEqual(
      [sent, steps![0].input],
      [["prompt"], '(the prompt "prompt")\r\nAlder has 18 docks.\r\n(…) Depot, please.'],
    );
  });

  it("are told apart where they share lines, and code is never taken for unsent", () => {
    const shared = "You work for a bike-share service.\n";
    const components = {
      route: `${shared}Choose the right team.`,
      greet: `${shared}Greet the rider warmly.`,
      code: "x = 1",
      bare: "{input}",
    };
    assert.deepEqual(read(components, [components.route], ["code"]).sent, ["route", "code", "bare"]);
  });

  it("are unknown where a program's own steps show none", () => {
    const steps = [{ name: "retrieve", input: "docks", output: "" }];
    assert.equal(
      new Tracer().read({ steps }, { a: "The first prompt", b: "The second prompt" }).sent,
      undefined,
    );
  });
});

describe("a transcript of 400 steps, with its fault at step 200", () => {
  const files = ["fares", "docks", "riders", "vans", "keys"];
  const transcript = (fault: string) =>
    Array.from({ length: 400 }, (_, at) =>
      at === 199
        ? fault
        : `Read src/${files[at % 5]}${at}.ts, which has ${at * 7} lines and looks as it should. ${"Fine. ".repeat(30)}`,
    );
  const shown = (outcome: Outcome) =>
    revisionRequest(
      { kind: "prompt" },
      { parent: { a: "A", b: "B" }, component: "a", traces: [{ row: NO_ROW, outcome }] },
      [],
      3000,
    ).text;
  const scored = { status: "scored", score: 0, diagnostics: {} } as const;

  for (const fault of ["Error: the migration could not be applied", "Dropped the table of members"]) {
    it(`shows reflection "${fault}" among steps`, () => {
      const steps = transcript(fault).map((output) => ({ input: "Go on.", output }));
      const text = shown({ ...scored, ...new Tracer().read({ steps }, {}) });
      assert.match(text, new RegExp(`step 1\n[^]*step 200\ninput: Go on.\noutput: ${fault}[^]*step 400\n`));
      assert.ok(text.length < 14_000, String(text.length));
    });

    it(`shows reflection "${fault}" in a log`, () => {
      const lines = transcript(fault);
      for (const printed of [`${lines.join("\n")}\n0`, JSON.stringify({ score: 0, diagnostics: { lines } })])
        assert.ok(shown(readCommandOutput(printed, "").outcome).includes(fault));
    });
  }

  it("keeps the steps of the prompt that is being changed", () => {
    const steps = transcript("").map((output, at) => ({
      name: at === 250 ? "a" : "b",
      input: "Go on.",
      output,
    }));
    assert.match(
      shown({ ...scored, ...new Tracer().read({ steps }, { a: "Plan it.", b: "Do it." }) }),
      /step 251 \(a\)/,
    );
  });

  it("is reduced to its room, as is any text", () =>
    fc.assert(
      fc.property(
        fc.array(fc.string({ maxLength: 300, size: "max" }), { maxLength: 80, size: "max" }),
        fc.integer({ min: 150, max: 3000 }),
        (lines, room) => {
          assert.ok(digest(lines.join("\n"), room).length <= room + 50);
        },
      ),
      { seed: 1, numRuns: 100 },
    ));
});

describe("a service that does the task", () => {
  const serve = useServers();

  it("has its output and steps handed to what grades it", async () => {
    const result = {
      output: "Alder",
      steps: [{ component: "prompt", input: "Where?", output: "Alder" }],
      cost: 0.5,
    };
    const { url, received } = await serve(({ url }) => [200, url === "/do" ? result : { score: 1 }]);
    const [doer, scorer] = ["do", "grade"].map(
      (route) => new HttpEvaluator({ url: `${url}/${route}`, timeoutSeconds: 20 }),
    );
    const context = fakeContext();
    const parts = [{ name: "own", weight: 1, scorer, judgesOutput: false, isProgram: true }];
    const outcome = await new CombinedEvaluator(parts, doer).evaluate(
      { prompt: "Find it." },
      NO_ROW,
      context,
    );
    assert.deepEqual(
      [outcome.output, outcome.sent, context.endings()[0]],
      ["Alder", ["prompt"], { cost: 0.5 }],
    );
    assert.deepEqual(
      [received[1].body.output, received[1].body.steps],
      ["Alder", JSON.parse(JSON.stringify(outcome.steps))],
    );
  });
});

describe("a row without its answers", () => {
  const question = { role: "user", content: "Where?" };
  const cases: [value: object, column: string, left: object][] = [
    [{ input: "a", " Expected": "b", checks: [{ type: "equals", value: "b" }] }, "expected", { input: "a" }],
    [{ case: { ask: "a", gold: "b" } }, "case.gold", { case: { ask: "a" } }],
    [{ case: '{"ask":"a","gold":"b"}' }, "case.gold", { case: '{"ask":"a"}' }],
    [{ messages: [question, { role: "assistant", content: "b" }] }, "expected", { messages: [question] }],
    [
      {
        input: JSON.stringify([
          question,
          { role: "assistant", content: "b" },
          { type: "function_call", name: "b" },
        ]),
      },
      "expected",
      { input: JSON.stringify([question]) },
    ],
  ];
  for (const [value, column, left] of cases)
    it(`of ${JSON.stringify(value)}`, () =>
      assert.deepEqual(withoutAnswers({ id: "row", value: value as never }, [column]).value, left));
});
