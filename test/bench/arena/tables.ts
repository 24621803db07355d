import { mean, scatter } from "../../../src/record/arithmetic";
import { simulate, type Contender } from "./simulate";
import { WORLDS } from "./worlds";

export interface ArenaOptions {
  runs: number;
  firstSeed: number;
  worlds: string[];
}

/** What each strategy really gained in each world, and whether its verdict told the truth. */
export async function strategies(options: ArenaOptions) {
  const table = {};
  for (const name of options.worlds) {
    for (const strategy of ["default", "reference"] as const) {
      const runs = await runsOf(name, { strategy }, options);
      const percent = (value: (run: (typeof runs)[number]) => number | boolean) =>
        points(mean(runs.map(value).map(Number)));
      table[`${name}, ${strategy}`] = {
        "true gain": percent(({ gain }) => gain),
        "±": points(Math.sqrt(scatter(runs.map(({ gain }) => gain))) / runs.length),
        "reported less true": percent(({ gain, verdict }) => (verdict.gain ?? 0) - gain),
        "confirmed %": percent(({ verdict }) => verdict.status === "confirmed"),
        "false wins %": percent(({ gain, verdict }) => verdict.status === "confirmed" && gain <= 0),
        "most spent %": points(Math.max(...runs.map(({ spent }) => spent))),
      };
    }
  }
  return table;
}

/** With calls that take time. The runs go side by side, as they mostly wait. */
export async function time({ runs, firstSeed }: ArenaOptions) {
  const contenders = {
    reference: { strategy: "reference" },
    default: {},
  };
  const table = {};
  for (const [label, contender] of Object.entries(contenders)) {
    const all = await Promise.all(
      Array.from({ length: runs }, (_, run) =>
        simulate(WORLDS.typical, firstSeed + run, { ...contender, latencyMs: 50 } as Contender),
      ),
    );
    table[label] = {
      "true gain": points(mean(all.map(({ gain }) => gain))),
      seconds: Number(mean(all.map(({ seconds }) => seconds)).toFixed(1)),
    };
  }
  return table;
}

async function runsOf(name: string, contender: Contender, { runs, firstSeed }: ArenaOptions) {
  const results = [];
  for (let run = 0; run < runs; run++) {
    const { gain, verdict, spent } = await simulate(WORLDS[name], firstSeed + run, contender);
    results.push({ gain, verdict, spent });
  }
  return results;
}

export function points(share: number): number {
  return Number((100 * share).toFixed(1));
}
