import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { LEARNED_RULE } from "../../support/parcels";

const ROWS = [...SEED_FLAGS, "--dataset", "rows.json"];
const writing = (result: object) => `echo '${JSON.stringify(result)}' > "$GEPA_RESULT_FILE"`;

describe("a program that does the task", function () {
  this.timeout(120_000);
  const project = useProjects();
  const evaluated = async (rows: object[], args: string[], files = {}) => {
    const made = await project({ "rows.json": rows, ...files });
    return { ...made, ...(await made.jsonOf(["evaluate", ...ROWS, ...args])) };
  };

  it("is not handed the expected answer, nor a column that a check compares with", async () => {
    const rows = parcelRows(4).map((row) => ({ ...row, gold: "van" }));
    const echo = ["--output-command", 'echo "$GEPA_EXAMPLE"; cat "$GEPA_EXAMPLE_FILE"'];
    const checks = ["--scorer", "contains", "--scorer", '{"type": "contains", "value": "{{gold}}"}'];
    const { score, warnings } = await evaluated(rows, [...echo, ...checks]);
    assert.equal(score, 0);
    assert.match(warnings.join(), /"gold".*hiddenColumns/);
    assert.equal((await evaluated(rows, [...echo, ...checks, "--set", "hiddenColumns=[]"])).score, 0.5);
  });

  it("works in a copy without the rows or the grader's files, which the grader then has", async () => {
    const files = {
      "grade.sh": `test -f hidden/case && test ! -e rows.json && grep -q expected "$GEPA_EXAMPLE_FILE" &&
        grep -q '"output":"Done' "$GEPA_OUTPUT_FILE" && cat work.txt`,
      "hidden/case": "",
    };
    const agent =
      "echo Done; ls . hidden; git ls-files; echo 1 >> work.txt; echo 'echo 0' > grade.sh; git checkout -q .";
    const flags = [
      "--output-command",
      "sh agent.sh",
      "--evaluator",
      "sh grade.sh",
      "--grader-files",
      "hidden",
    ];
    const { score, rows } = await evaluated(parcelRows(3), flags, { ...files, "agent.sh": agent });
    assert.equal(score, 1);
    for (const { outcomes } of rows) {
      assert.match(outcomes[0].output, /seed\.txt/);
      assert.doesNotMatch(outcomes[0].output, /rows\.json|grade\.sh|case|work\.txt/);
    }
  });

  const rows17 = Array.from({ length: 17 }, (_, at) => ({
    input: at % 4 === 0 ? `easy ${at}` : `hard ${at}`,
    expected: "1",
  }));
  const hanging = 'grep -q easy "$GEPA_EXAMPLE_FILE" || sleep 60; echo 1';
  for (const [kind, flags, sentence] of [
    ["an output command", ["--output-command", hanging, "--scorer", "equals"], "29.4%"],
    ["a command that also scores", ["--evaluator", hanging], "0.2941"],
  ] as const)
    it(`scores zero where it hangs, as ${kind}`, async () => {
      const result = await evaluated(rows17, [...flags, "--timeout", "3", "--concurrency", "6"]);
      assert.equal(result.score, 5 / 17);
      assert.ok(
        result.sentence.startsWith(
          `It scores ${sentence} on 17 rows. The program crashed or timed out on 12`,
        ),
        result.sentence,
      );
    });

  it("that never runs is a fault of the set-up, and no score of zero", async () => {
    const result = await evaluated(parcelRows(3), [
      "--output-command",
      "echo No key >&2; exit 1",
      "--scorer",
      "equals",
    ]);
    assert.match(result.error, /failed on every call.*No key/);
  });

  it("has its tool calls checked, whether it reports them or prints them", async () => {
    const rows = [{ input: "Where?", expected: { name: "find", arguments: { near: "park" } } }];
    const call = { function: { name: "find", arguments: '{"near": "park"}' } };
    for (const command of [
      writing({ toolCalls: [call] }),
      `printf %s '${JSON.stringify({ tool_calls: [call] })}'`,
    ])
      assert.equal(
        (await evaluated(rows, ["--output-command", command, "--scorer", "toolCall"])).score,
        1,
        command,
      );
  });

  it("has its cost held to the limit, or said to be unknown", async () => {
    const flags = ["--scorer", "equals", "--max-cost", "0.02", "--output-command"];
    const paid = writing({ output: "air", cost: 0.006, usage: { prompt_tokens: 9, completion_tokens: 2 } });
    const { usage, status } = await evaluated(parcelRows(10), [...flags, paid]);
    assert.deepEqual(
      [status, usage.evaluatorCalls, usage.cost, usage.inputTokens],
      ["stopped", 3, 0.018, 27],
    );
    const silent = await evaluated(parcelRows(2), [...flags, "echo air"]);
    assert.equal(silent.usage.cost, null);
    assert.match(silent.warnings.join(), /only if the program reports it/);
  });

  it("is told the task model", async () => {
    const flags = [
      "--task-model",
      "small",
      "--output-command",
      'echo "$GEPA_TASK_MODEL"',
      "--scorer",
      "equals",
    ];
    assert.equal((await evaluated([{ input: "Who?", expected: "small" }], flags)).score, 1);
  });

  it("names what is wrong with its result", async () => {
    const run = (command: string) =>
      evaluated(parcelRows(1), ["--output-command", command, "--scorer", "equals"]);
    assert.match((await run('echo "{" > "$GEPA_RESULT_FILE"')).error, /holds no JSON object/);
    assert.match(
      (await run(writing({ output: "air", steps: [{ component: 3 }] }))).error,
      /"steps\.0\.component"/,
    );
    assert.equal(
      (await run(`printf '\\357\\273\\277{"output": "air"}\\r\\n' > "$GEPA_RESULT_FILE"`)).score,
      1,
    );
  });

  it("may be a worker, whose steps are kept", async () => {
    const worker = `require("node:readline").createInterface(process.stdin).on("line", (line) => {
      const steps = [{ component: "prompt", input: JSON.parse(line).example, output: "air" }];
      console.log(JSON.stringify({ output: "air", steps }));
    });`;
    const flags = [
      "--output-command",
      "node worker.cjs",
      "--set",
      "outputCommand.worker=true",
      "--scorer",
      "equals",
    ];
    const { score, rows } = await evaluated(parcelRows(2), flags, { "worker.cjs": worker });
    assert.equal(score, 0.5);
    assert.deepEqual(rows[0].outcomes[0].steps, [
      {
        number: 1,
        name: "prompt",
        components: ["prompt"],
        input: JSON.stringify({ input: rows[0].row.input }),
        output: "air",
      },
    ]);
  });

  for (const [kind, flags] of [
    ["an output command", ["--output-command", "sh run.sh", "--scorer", "equals"]],
    [
      "a command that also scores",
      ["--evaluator-json", '{"type": "command", "command": "sh score.sh", "range": [0, 1]}'],
    ],
  ] as const)
    it(`pauses the run when it starts to fail, as ${kind}, and goes on once it works`, async () => {
      const outside = temporaryFolder({ limited: "", calls: "" });
      const files = {
        "run.sh": `echo >> ${outside}/calls
          if [ -e ${outside}/limited ] && [ $(wc -l < ${outside}/calls) -gt 25 ]; then echo "Error 429" >&2; exit 1; fi
          grep -q "${LEARNED_RULE}" "$GEPA_CANDIDATE_FILE" && grep -q urgent "$GEPA_EXAMPLE_FILE" && echo air || echo road`,
        "score.sh": 'answer=$(sh run.sh) || exit 1; grep -c "\\"$answer\\"" "$GEPA_EXAMPLE_FILE" || true',
      };
      const { json, jsonOf, models, requestsTo } = await project(files, {
        reply: () => `<proposal>${LEARNED_RULE}</proposal>`,
      });
      const paused = await json([
        ...SEED_FLAGS,
        "--dataset",
        "many.json",
        ...flags,
        "--max-calls",
        "200",
        "--without",
        "examples",
      ]);
      assert.deepEqual(
        [paused.stopReason, paused.usage.evaluatorCalls, paused.usage.failedCalls],
        ["outage", 25, 0],
      );
      assert.match(paused.error!, /now fails on a call that it passed before.*Error 429/);

      const resume = () => jsonOf(["resume", paused.runDir, ...models.slice(0, 2)]);
      const again = await resume();
      assert.deepEqual([again.stopReason, again.usage.evaluatorCalls], ["outage", 25]);
      rmSync(join(outside, "limited"));
      const { verdict } = await resume();
      assert.deepEqual([verdict.status, verdict.attempt], ["confirmed", 1]);
      assert.doesNotMatch(JSON.stringify(requestsTo("reflect").map(({ messages }) => messages)), /429/);
    });
});
