import assert from "node:assert/strict";
import { learnsFromExamples, MANY_ROWS, parcelRows, proposing, useProjects } from "../../support/cli";
import { SEED } from "../../support/parcels";
import type { ScriptOptions } from "../../support/scriptedModel";

describe("the search, from the command line", () => {
  const project = useProjects();

  it("shows the reflection model the request as it is sent", async () => {
    const tool = { name: "weigh", description: "Weighs a parcel.", parameters: { type: "object" } };
    const task = {
      target: "seed.txt",
      dataset: "many.json",
      evaluator: "labels",
      messages: [
        { role: "system", content: "{{prompt}}" },
        { role: "user", content: "Reply in French. {{input}}" },
      ],
      tools: "tools.json",
      outputSchema: { type: "object", required: ["way"] },
    };
    const evaluators = { labels: { type: "checks", checks: [{ type: "equals" }] } };
    const { json, requestsTo } = await project({
      "tools.json": [tool],
      ".vscode/settings.json": { "gepa.tasks": { parcels: task }, "gepa.evaluators": evaluators },
    });
    const { stderr } = await json(["--task", "parcels", "--max-iterations", "1"]);
    assert.equal(requestsTo("reflect").length, 1, stderr);
    const [{ content }] = requestsTo("reflect")[0].messages;
    assert.match(content, /^The model "task" is given this prompt:/);
    assert.match(content, /\[system\]\n\(the text above\)\n\[user\]\nReply in French\. \{\{input\}\}/);
    assert.match(content, /<tools>\n.*Weighs a parcel\./);
    assert.match(content, /<schema>\n.*"required":\["way"\]/);
  });

  it("wins with rows as examples and no reflection, says how many, and uses no sealed row", async () => {
    const { json, sealedInputs } = await project({}, { reply: learnsFromExamples });
    const { best, verdict, usage, stderr } = await json(MANY_ROWS);
    assert.deepEqual([verdict.status, usage.reflections, best!.quotedRows], ["confirmed", 0, 21]);
    assert.equal(best!.text.match(/^Input: /gm)!.length, 21);
    assert.match(stderr, /The new text holds 21 of your rows\./);
    assert.deepEqual(
      (await sealedInputs()).filter((input) => best!.text.includes(input)),
      [],
    );
  });

  it("puts no row's email address into a prompt, by an example or by reflection", async () => {
    const rows = parcelRows(60).map((row, at) =>
      at % 3 ? row : { ...row, input: `${row.input} from buyer${at}@home.example` },
    );
    const reply: ScriptOptions["reply"] = ({ model, messages: [{ content }] }) =>
      model === "reflect"
        ? `<proposal>${SEED}Ask ${/\w+@home\.example/.exec(content)![0]}</proposal>`
        : undefined;
    const { json, requestsTo } = await project({ "many.json": rows }, { reply });
    const { stderr } = await json([...MANY_ROWS, "--max-iterations", "2"]);
    const prompts = requestsTo("task").map(({ messages }) => messages[0].content);
    assert.ok(prompts.some((prompt) => prompt.includes("Output: air")));
    assert.ok(prompts.every((prompt) => !prompt.includes("@")));
    assert.match(stderr, /The proposal holds an email address from a row\./);
    assert.match(
      requestsTo("reflect")[1].messages[0].content,
      /could not be used\. The proposal holds an email/,
    );
  });

  it("keeps out the email address of a valset's must-pass row too, which reflection is shown", async () => {
    const rows = parcelRows(60);
    const marked = { ...rows[0], input: "a crate from buyer@home.example", mustPass: true };
    const { json } = await project(
      { "many.json": rows.slice(0, 30), "val.json": [marked, ...rows.slice(30)] },
      { reply: proposing((parent) => `${parent}\nAsk buyer@home.example`) },
    );
    const { stderr } = await json([...MANY_ROWS, "--set", "valset=val.json", "--max-iterations", "1"]);
    assert.match(stderr, /The proposal holds an email address from a row\./);
  });

  it("puts no row into a prompt at all with --row-text none", async () => {
    const reply: ScriptOptions["reply"] = ({ model, messages: [{ content }] }) =>
      model === "reflect" ? `<proposal>${SEED}${/^input: (.*)/m.exec(content)![1]}</proposal>` : undefined;
    const { json, requestsTo } = await project({}, { reply });
    const { stderr } = await json([...MANY_ROWS, "--row-text", "none", "--max-iterations", "1"]);
    assert.deepEqual([...new Set(requestsTo("task").map(({ messages }) => messages[0].content))], [SEED]);
    assert.match(stderr, /The proposal copies text from a row\./);
    assert.doesNotMatch(requestsTo("reflect")[0].messages[0].content, /add from these rows/);
  });

  it("says why it found nothing, and which labels the reflection model doubted", async () => {
    const idle = proposing((parent, count) => (count === 1 ? `${parent}\nBe kind.` : `${parent} {{input}}`))!;
    const reply: ScriptOptions["reply"] = async (request) => {
      const proposal = await idle(request);
      return proposal && `<doubt>1</doubt>${proposal}`;
    };
    const { json } = await project({}, { reply });
    const { stderr, verdict } = await json([...MANY_ROWS, "--max-iterations", "2"]);
    assert.equal(verdict.status, "no-change");
    assert.match(stderr, /Of the proposals, 2 scored no better and 1 could not be used\./);
    assert.match(stderr, /The reflection model doubted the expected answer of \d examples? \(many\.json:\d+/);
  });
});
