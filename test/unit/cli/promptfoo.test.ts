import assert from "node:assert/strict";
import { inputOf, parcelRows, useProjects } from "../../support/cli";
import { answer, IMPROVED, SEED } from "../../support/parcels";

const OTHER = "Guess: {{parcel}}\n---\n";
const withRow = (prompt: string) => prompt.replace("six.\n", "six.\nParcel: {{parcel}}\n");
const configAt = (url: string) => `prompts: [file://prompts.txt]
providers:
  - id: openai:chat:task
    config: { apiBaseUrl: "${url}", temperature: 0.5 }
defaultTest:
  assert: [{ $ref: "#/assertionTemplates/right" }]
assertionTemplates:
  right: { type: javascript, value: output === context.vars.expected }
tests: file://tests.csv
`;
const CONFIG = ["--seed", "evals/promptfooconfig.yaml"];

describe("a promptfoo project on the command line", () => {
  const project = useProjects();
  const started = async () => {
    const rows = parcelRows(6).map(({ input, expected }) => `${input},${expected}\n`);
    const made = await project(
      { "evals/prompts.txt": OTHER + withRow(SEED), "evals/tests.csv": `parcel,expected\n${rows.join("")}` },
      {
        reply: (request) =>
          request.model === "task"
            ? answer(inputOf(request), /Parcel: .*/.exec(inputOf(request))?.[0] ?? "")
            : undefined,
      },
    );
    made.write("evals/promptfooconfig.yaml", configAt(made.model.url));
    return made;
  };

  it("lists its prompts, and is evaluated on its own provider once one is named", async () => {
    const { jsonOf, requestsTo } = await started();
    const unnamed = await jsonOf(["evaluate", ...CONFIG]);
    assert.deepEqual([unnamed.exitCode, requestsTo("task").length], [2, 0]);
    assert.match(unnamed.error, /--prompt.*\s+1\. Guess: \{\{parcel\}\}\s+2\. Sort each parcel\./);

    assert.equal((await jsonOf(["evaluate", ...CONFIG, "--prompt", "2"])).score, 0.5);
    const sent = requestsTo("task").find((request) => inputOf(request).includes("#0#"))!;
    const content = withRow(SEED).trim().replace("{{parcel}}", "An urgent crate #0#");
    assert.deepEqual(
      [sent.messages, sent.temperature, sent.max_tokens],
      [[{ role: "user", content }], 0.5, 1024],
    );
  });

  it("is optimized and resumed, and its winner is written to its own part of the file", async () => {
    const { gepa, model, read } = await started();
    const endpoint = ["--base-url", model.url];
    const flags = [
      ...CONFIG,
      "--prompt",
      "2",
      ...endpoint,
      "--reflection-model",
      "reflect",
      "--run-dir",
      "run",
    ];
    const first = await gepa(["optimize", ...flags, "--max-iterations", "1"]);
    assert.equal(first.exitCode, 0, first.stderr);
    const resumed = await gepa(["resume", "run", ...endpoint, "--max-iterations", "2"]);
    assert.equal(resumed.exitCode, 0, resumed.stderr);
    assert.equal((await gepa(["apply", "run"])).exitCode, 0);
    assert.equal(read("evals/prompts.txt"), OTHER + withRow(IMPROVED));
    assert.equal(read("evals/promptfooconfig.yaml"), configAt(model.url));
  });

  it("as a mere dataset runs its code only with --allow-code", async () => {
    const { jsonOf, models, requestsTo, write } = await started();
    write("seed.txt", withRow(SEED));
    const flags = ["evaluate", ...models.slice(0, 4), "--seed", "seed.txt", "--dataset", CONFIG[1]];
    const refused = await jsonOf(flags);
    assert.deepEqual([refused.exitCode, requestsTo("task").length], [2, 0]);
    assert.match(
      refused.error,
      /javascript: output === context\.vars\.expected\s+To run it, give --allow-code/,
    );
    assert.equal((await jsonOf([...flags, "--allow-code"])).score, 0.5);
  });
});
