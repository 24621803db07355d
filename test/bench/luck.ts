import type { Row } from "../../src/record/row";
import { Seed } from "../../src/tasks/build/seed";
import { loadTaskRows } from "../../src/tasks/build/taskRows";
import { temporaryFolder } from "../support/editor/folders";
import { runEngine, topicOf } from "../support/engine";
import { uniform } from "./arena/chance";
import { points, type ArenaOptions } from "./arena/tables";

const BURST = 10;

interface Call {
  run: number;
  text: string;
  row: Row;
  /** Counted from the run's first call. */
  number: number;
  /** Counted from the verdict's first call, and negative before it. */
  inVerdict: number;
}

const groupOf = (row: Row) => (row.value as { group: string }).group;

/** In each, no text is truly better than another on new inputs. */
const TRAPS: Record<
  string,
  { rows: number; cells: (at: number) => object; passes: (call: Call) => boolean }
> = {
  "few noisy rows, repeated": {
    rows: 34,
    cells: (at) => ({ input: `crate ${at}` }),
    passes: ({ run, number }) => uniform(run, number) < 0.5,
  },
  "groups that pass or fail together": {
    rows: 200,
    cells: (at) => ({ input: `crate ${at}`, group: `depot ${at % 50}` }),
    passes: ({ run, text, row }) => uniform(run, text, groupOf(row)) < 0.5,
  },
  [`a steady seed, and ${BURST} empty replies in the verdict`]: {
    rows: 120,
    cells: (at) => ({ input: `crate ${at}` }),
    passes: ({ run, text, row, inVerdict }) => {
      const start = Math.floor(60 * uniform(run, "outage"));
      if (inVerdict < 0) return uniform(run, text, row.id) < 0.7;
      return inVerdict < start || inVerdict >= start + BURST;
    },
  },
  "a memorizing model, on inputs repeated with a question mark": {
    rows: 160,
    cells: (at) => ({ id: at, input: `crate ${at % 80}${at < 80 ? "" : "?"}` }),
    passes: ({ run, text, row }) => {
      const input = topicOf(row).replace("?", "");
      return text.split("\n").includes(input) || uniform(run, text, input) < 0.3;
    },
  },
};

/** How often the real split, search and verdict call a finalist Better where the rows or the service invite it. */
export async function luck({ runs, firstSeed }: ArenaOptions) {
  const table = {};
  for (const [name, { rows: count, cells, passes }] of Object.entries(TRAPS)) {
    const { rows, sealed } = await split(Array.from({ length: count }, (_, at) => cells(at)));
    let [verdicts, better] = [0, 0];
    for (let run = firstSeed; run < firstSeed + runs; run++) {
      let [number, start, version] = [0, Infinity, 0];
      const { state } = await runEngine({
        rows: [...rows.validation, ...rows.training],
        sealed: [...sealed],
        limits: { maxCalls: 300 },
        randomSeed: run,
        keepsEvents: false,
        onEvent: ({ event }) => void (event.type === "testStarted" && (start = number)),
        score: (text, row) => Number(passes({ run, text, row, inVerdict: number - start, number: number++ })),
        revise: ({ traces, others = [] }) => {
          const seen = [...traces.map(({ row }) => row), ...others].map((row) =>
            topicOf(row).replace("?", ""),
          );
          return [`version ${++version}`, ...seen].join("\n");
        },
      });
      verdicts += Number(state.verdict !== undefined);
      better += Number(state.verdict?.status === "confirmed");
    }
    table[name] = { runs, verdicts, better, "of verdicts %": points(better / verdicts) };
  }
  return table;
}

function split(rows: object[]) {
  const folder = temporaryFolder({ "rows.json": rows.map((row) => ({ ...row, expected: "road" })) });
  const evaluators = [{ name: "checks", weight: 1, settings: { type: "checks" } as const }];
  return loadTaskRows({ dataset: "rows.json", targets: {}, evaluators }, folder, {
    seed: Seed.ofText("Sort."),
  });
}
