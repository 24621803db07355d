import { knowsTopic, rowsOn, runEngine } from "../support/engine";
import { uniform } from "./arena/chance";

/** The engine's own time for each evaluation, with an evaluator and a proposer that take none. */
export async function engineSpeed() {
  const table = {};
  for (const rows of [140, 1000]) {
    const marks: { at: number; calls: number }[] = [];
    let [calls, proposals] = [0, 0];
    const { state } = await runEngine({
      rows: rowsOn("ab", rows / 2),
      sealed: rowsOn("a", 1, "sealed"),
      limits: { maxIterations: 550 },
      score: (text, row) => (calls++, knowsTopic(text, row) || Number(uniform(text, row.id) < 0.6)),
      revise: () => {
        marks.push({ at: performance.now(), calls });
        return `seed\nversion ${proposals++}`;
      },
    });
    const [from, to] = [marks.at(-101)!, marks.at(-1)!];
    table[`${rows} rows`] = {
      candidates: state.candidates.length,
      "in the pool": state.candidates.filter(({ admitted }) => admitted).length,
      "ms an evaluation, last 100 iterations": Number(
        ((to.at - from.at) / (to.calls - from.calls)).toFixed(2),
      ),
    };
  }
  return table;
}
