import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/tools/paths";
import { jsonResult } from "../../../src/reports/result";
import { Journal } from "../../../src/runs/journal";
import { loadTaskRows } from "../../../src/tasks/build/taskRows";
import { useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { LEARNED_RULE, SEED } from "../../support/parcels";

// The fixtures are as a release saved them, with a scripted model. Never write them anew.
const SAVED = join(ROOT, "test", "fixtures", "format-1");

describe("format 1", () => {
  const project = useProjects();

  it("opens a run whole", async () => {
    const { journal, state } = await Journal.load(join(SAVED, "run"));
    const { best, verdict, usage } = jsonResult(state, state.ending!);
    assert.deepEqual(journal.header.targets, { prompt: { file: "prompt.yaml", name: "prompt" } });
    assert.equal(best!.text, `${SEED}${LEARNED_RULE}\n`);
    assert.deepEqual(
      [verdict.status, verdict.rows, verdict.fixed, usage.reflections],
      ["confirmed", 6, 5, 1],
    );
    for (let position = 0; position < state.events; position++)
      assert.ok((await journal.eventAt(position)).type);
  });

  it("resumes a run that was killed, and applies a staged result", async () => {
    const { folder, model, jsonOf, gepa, read } = await project();
    cpSync(join(SAVED, "interrupted"), folder, { recursive: true });
    const { usage: before } = await jsonOf(["show", "run"]);
    const { verdict, usage } = await jsonOf(["resume", "run", "--base-url", model.url]);
    assert.equal(verdict.status, "confirmed", verdict.sentence);
    assert.equal(usage.evaluatorCalls, before.evaluatorCalls + model.requests.length);
    await gepa(["apply", "staged"]);
    assert.ok(read("seed.txt").includes(LEARNED_RULE));
  });

  it("opens a split, which seals the same rows and remembers its verdict", async () => {
    const folder = temporaryFolder();
    cpSync(join(SAVED, "rows.csv"), join(folder, "rows.csv"));
    cpSync(join(SAVED, "splits"), join(folder, ".gepa", "splits"), { recursive: true });
    const { sealed, splitFile } = await loadTaskRows(
      { targets: {}, dataset: "rows.csv", evaluators: [] },
      folder,
      true,
    );
    const { state } = await Journal.load(join(SAVED, "run"));
    assert.deepEqual(new Set(sealed.map(({ id }) => id)), new Set(state.tests!.map(({ rowId }) => rowId)));
    assert.equal(
      splitFile!.historyOf(
        SEED,
        sealed.map(({ unit }) => unit),
        "",
      ).count,
      1,
    );
    assert.deepEqual(Object.values(splitFile!.read().verdicts), [state.verdict]);
  });
});
