import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { execa } from "execa";
import { build } from "../../scripts/tools/build";
import { ROOT } from "../../scripts/tools/paths";
import { isolatedEnvironment } from "../support/editor/environment";
import { temporaryFolder } from "../support/editor/folders";
import { startScriptedModel, type ChatRequest, type Scripted } from "../support/scriptedModel";
import { uniform } from "./arena/chance";
import type { ArenaOptions } from "./arena/tables";

const KILLS_IN_A_RUN = 10;
const FAILING = 0.3;
const FAILURES: Scripted[] = [
  { status: 429, error: { message: "Slow down" }, headers: { "retry-after": "0" } },
  { status: 503, error: { message: "Down" }, headers: { "retry-after": "0" } },
  { chunks: [] },
];

/** The real command line against a scripted endpoint, at concurrency 1: killed at random moments, and with failing calls. */
export async function faults({ runs: kills, firstSeed }: ArenaOptions) {
  await build();
  const healthy = await run();
  const killed = { runs: 0, faults: 0, "same result": 0, "evaluations lost": 0, "calls paid again": 0 };
  for (let seed = firstSeed; killed.faults < kills; seed++) {
    const moments = Array.from(
      { length: KILLS_IN_A_RUN },
      (_, kill) => 1 + Math.floor(uniform(seed, kill) * (healthy.calls - 5)),
    );
    const { result, calls, faults, lost } = await run({ killsAt: moments, seed });
    killed.runs++;
    killed.faults += faults;
    killed["same result"] += Number(isDeepStrictEqual(result, healthy.result));
    killed["evaluations lost"] += lost;
    killed["calls paid again"] += calls - healthy.calls;
  }
  const failing = await run({ failing: FAILING, seed: firstSeed });
  return {
    "kill -9": killed,
    "30% of calls fail": {
      runs: 1,
      faults: failing.faults,
      "same result": Number(isDeepStrictEqual(failing.result, healthy.result)),
    },
  };
}

/** A prompt gets a row right if it knows the row's topic, give or take some luck of its wording. */
function answer({ model, messages }: ChatRequest): string {
  const [{ content: first }, second] = messages;
  if (model === "task") {
    const [, topic] = /topic (\d+)/.exec(second.content)!;
    return uniform(first, second.content) < (first.includes(`Know ${topic}.`) ? 0.9 : 0.2) ? "yes" : "no";
  }
  const lines = [...first.matchAll(/topic (\d+)/g)].slice(0, 2).map(([, topic]) => `Know ${topic}.`);
  return `<proposal>\n${/<(current|first)>\n([^]*?)\n<\/\1>/.exec(first)![2]}\n${lines.join("\n")}\n</proposal>`;
}

async function run({ killsAt = [] as number[], failing = 0, seed = 0 } = {}) {
  const rows = Array.from({ length: 100 }, (_, n) => ({
    input: `Case ${n} is on topic ${n % 14}`,
    expected: "yes",
  }));
  const cwd = temporaryFolder({ "seed.txt": "Answer.\n", "rows.json": rows });
  const journal = join(cwd, "run", "journal.jsonl");
  const { env, close } = await isolatedEnvironment();
  let [faults, lost, child] = [0, 0, undefined as ReturnType<typeof execa> | undefined];
  const model = await startScriptedModel({
    reply: (request) => {
      const call = model.requests.length;
      // Within a few milliseconds of a call: before its answer, while that is recorded, or in the work between calls.
      if (killsAt.includes(call))
        setTimeout((victim) => victim?.kill("SIGKILL"), 8 * uniform(seed, "delay", call), child);
      if (uniform(seed, "fails", call) >= failing) return answer(request);
      return FAILURES[faults++ % FAILURES.length];
    },
  });
  const shared = ["--base-url", model.url, "--json"];
  const task = [
    "--seed",
    "seed.txt",
    "--dataset",
    "rows.json",
    "--scorer",
    "equals",
    "--max-calls",
    "300",
    "--random-seed",
    "1",
  ];
  const start = [
    "optimize",
    ...task,
    "--concurrency",
    "1",
    "--task-model",
    "task",
    "--reflection-model",
    "reflect",
    "--run-dir",
    "run",
  ];
  const outcomes = () =>
    (existsSync(journal) ? readFileSync(journal, "utf8").split("\n").slice(0, -1) : []).filter((line) =>
      /"type":"(evaluated|tested)"/.test(line),
    );
  try {
    for (let args = start; ; args = ["resume", "run"]) {
      const before = outcomes();
      child = execa(process.execPath, [join(ROOT, "dist", "cli.js"), ...args, ...shared], {
        cwd,
        env,
        reject: false,
      });
      const { stdout, signal } = await child;
      const after = new Set(outcomes());
      lost += before.filter((line) => !after.has(line)).length;
      faults += Number(signal === "SIGKILL");
      if (signal === "SIGKILL") continue;
      const { status, best, verdict } = JSON.parse(String(stdout));
      return {
        result: { status, best, verdict },
        calls: model.requests.length,
        faults,
        lost,
      };
    }
  } finally {
    close();
    await model.close();
  }
}
