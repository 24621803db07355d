import assert from "node:assert/strict";
import { parcelRows, SEED_FLAGS, useProjects } from "../../support/cli";
import type { ChatRequest } from "../../support/scriptedModel";

const REASON = "Ana says that speed matters most";
const ROWS = parcelRows(4).map((row) => ({ ...row, Feedback: REASON }));
const TASK = [...SEED_FLAGS, "--dataset", "rows.json", "--scorer", "equals", "--max-iterations", "1"];

describe("the feedback column", () => {
  const project = useProjects();
  const holdsIt = (requests: ChatRequest[]) =>
    requests.length > 0 && JSON.stringify(requests).includes(REASON);

  it("is shown to reflection, and to no other model, even by a proposal's placeholder", async () => {
    const replies: Record<string, string> = {
      judge: '{"feedback": "Fine.", "score": 0.5}',
      reflect: "<proposal>Sort each parcel by {feedback}.</proposal>",
    };
    const { json, requestsTo } = await project(
      { "rows.json": ROWS },
      { reply: ({ model }) => replies[model] },
    );
    await json([...TASK, "--critic", "Be right.", "--critic-model", "judge"]);
    const [task, judge, reflect] = ["task", "judge", "reflect"].map(requestsTo);
    assert.match(JSON.stringify(task), /by \{feedback\}/);
    assert.deepEqual([judge.length > 0, ...[task, judge, reflect].map(holdsIt)], [true, false, false, true]);
    assert.match(JSON.stringify(reflect), /what a person said of that case/);
  });

  it("is not given to an output command", async () => {
    const { json, read } = await project({ "rows.json": ROWS });
    const { stderr } = await json([...TASK, "--output-command", 'echo "$GEPA_EXAMPLE" | tee -a seen.txt']);
    assert.deepEqual([/crate/.test(read("seen.txt")), read("seen.txt").includes(REASON)], [true, false]);
    assert.match(stderr, /the output command isn't given it/);
  });

  it("is ordinary data where the prompt has a placeholder for it, unless the task names it", async () => {
    const { json, requestsTo } = await project({ "rows.json": ROWS, "seed.txt": "Mind {{feedback}}." });
    assert.match(
      (await json([...TASK, "--set", "columns.feedback=feedback"])).error!,
      /also uses it as \{\{feedback\}\}.*columns\.feedback to "none"/,
    );
    assert.equal(requestsTo("task").length, 0);
    await json(TASK);
    assert.ok(holdsIt(requestsTo("task")));
  });

  it("is the input of rows that have no other", async () => {
    const rows = [{ feedback: REASON, expected: "air" }];
    const { json, requestsTo } = await project({ "rows.json": rows, "seed.txt": "Sort {{feedback}}." });
    await json(TASK);
    assert.ok(holdsIt(requestsTo("task")));
  });
});
