import assert from "node:assert/strict";
import { runView } from "../../../src/reports/runView";
import { rowsOn, runEngine } from "../../support/engine";
import { uniform } from "../../bench/arena/chance";

describe("the heatmap", () => {
  it("marks a candidate as alone best only on rows where it scored above the lowest", async () => {
    let count = 0;
    const { state } = await runEngine({
      ...{ rows: rowsOn("ab", 60), sealed: rowsOn("a", 5, "sealed"), limits: { maxIterations: 12 } },
      score: (text, row) => Number(uniform(text, row.id) < 0.4),
      revise: () => `seed\nversion ${count++}`,
    });
    const { candidates } = runView("run", { targets: {}, reflectionModel: "m", randomSeed: 1 }, state, false);
    const marked = candidates.flatMap(({ cells }) => cells).filter(({ leadsAlone }) => leadsAlone);
    assert.deepEqual([...new Set(marked.map(({ level }) => level))], [1]);
  });
});
