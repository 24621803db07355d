// One step of the scale benchmark: `run FOLDER CALLS` or `reopen FOLDER`. Prints its figures as JSON.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { runView } from "../../src/reports/panel/runView";
import { warmUp } from "../../src/reports/warmUp";
import { Journal } from "../../src/runs/journal";
import { rowsOn, runEngine } from "../support/engine";
import { uniform } from "./arena/chance";

const [step, folder, calls] = process.argv.slice(2);
const OUTPUT = "An answer of an ordinary length. ".repeat(6);
const header = { targets: {}, reflectionModel: "none", randomSeed: 1, conditions: {}, inputs: [] };

const delays = monitorEventLoopDelay({ resolution: 5 });
delays.enable();
await sleep(20);
const started = performance.now();
const figures = await (step === "run" ? run() : reopen());
const seconds = Math.round(performance.now() - started) / 1000;
await sleep(20);
console.log(
  JSON.stringify({
    ...figures,
    [`${step} s`]: seconds,
    [`${step} MB`]: Math.round(process.resourceUsage().maxRSS / 1024),
    [`${step} longest block ms`]: Math.round(delays.max / 1e6),
  }),
);

/** The real engine and journal. Proposals differ only by luck, so the pool never stops growing. */
async function run() {
  const journal = Journal.create(folder, header);
  let proposals = 0;
  const { state } = await runEngine({
    rows: rowsOn("ab", 70),
    sealed: rowsOn("a", 60, "sealed"),
    limits: { maxCalls: Number(calls) },
    concurrency: 8,
    score: async (text, row) => {
      await nextTurn();
      return {
        status: "scored",
        score: Number(uniform(text, row.id) < 0.6),
        output: OUTPUT + row.id,
        diagnostics: {},
      } as never;
    },
    revise: () => `seed\nversion ${proposals++}`,
    keepsEvents: false,
    onEvent: (event) => journal.append(event),
  });
  journal.close();
  return { candidates: state.candidates.length };
}

async function reopen() {
  const { state } = await Journal.load(folder);
  await warmUp(state);
  await nextTurn();
  structuredClone(runView(folder, header, state, "ended"));
  return {};
}
