// `npm run bench:examples`: both strategies on the examples that seal no rows, with a real model and equal budgets.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { execa } from "execa";
import { ROOT } from "../../../scripts/tools/paths";
import { STRATEGY_NAMES } from "../../../src/engine/settings";
import { temporaryFolder } from "../../support/editor/folders";

const TICKETS = 12;
const TASKS = {
  support: [],
  agent: [],
  speed: [],
  slug: [],
  triage: [
    ...["--max-calls", "120", "--mode", "multi-task"],
    ...["--set", "taskModel.temperature=0", "--set", "taskModel.maxOutputTokens=16"],
  ],
};

const program = new Command("npm run bench:examples --")
  .argument("[task...]", "all by default")
  .requiredOption("--base-url <url>", "an OpenAI-compatible endpoint that needs no key")
  .requiredOption("--model <name>", "runs the prompt and reflects")
  .option("--max-iterations <n>", "for each run", "4")
  .option("--random-seed <n>", "for the search's own choices", "1")
  .parse();
const { baseUrl, model, maxIterations, randomSeed } = program.opts();

for (const task of program.args.length > 0 ? program.args : Object.keys(TASKS))
  for (const strategy of STRATEGY_NAMES) console.log(JSON.stringify(await run(task, strategy)));

async function run(task: string, strategy: string) {
  const cwd = temporaryFolder();
  cpSync(join(ROOT, "examples"), cwd, { recursive: true, filter: (path) => !path.endsWith(".gepa") });
  const tickets = join(cwd, "triage", "tickets.csv");
  writeFileSync(
    tickets,
    readFileSync(tickets, "utf8")
      .split("\n", 1 + TICKETS)
      .join("\n"),
  );

  const flags = [
    ...["--task", task, "--strategy", strategy, "--random-seed", randomSeed, ...TASKS[task]],
    ...["--base-url", baseUrl, "--task-model", model, "--reflection-model", model, "--concurrency", "1"],
    ...["--max-iterations", maxIterations, "--set", "reflectionModel.maxOutputTokens=512"],
  ];
  const { stdout, durationMs } = await execa({
    cwd,
    stderr: "inherit",
  })`${process.execPath} ${join(ROOT, "dist", "cli.js")} optimize --json ${flags}`;
  const { finalist, verdict, usage } = JSON.parse(stdout);
  const minutes = Number((durationMs / 60_000).toFixed(1));
  const { status, gain } = verdict;
  return { task, strategy, score: finalist.score, status, gain, calls: usage.evaluatorCalls, minutes };
}
