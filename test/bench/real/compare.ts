// `npm run bench:real`: runs an optimizer on a real model, and scores what it returns on rows that it never had.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Command, Option } from "commander";
import { execa } from "execa";
import OpenAI from "openai";
import { ROOT } from "../../../scripts/tools/paths";
import { cellOf } from "../../../src/datasets/columns";
import { loadRows } from "../../../src/datasets/loadRows";
import { equals } from "../../../src/evaluators/checks/textChecks";
import { temporaryFolder } from "../../support/editor/folders";
import { inEditor } from "./inEditor";

const CHECK = { type: "equals", ignoreCase: true } as const;

const flags = new Command("npm run bench:real --")
  .requiredOption("--seed <file>", "the prompt to start from")
  .requiredOption("--rows <file>", "rows for the optimizer")
  .requiredOption("--test <file>", "rows that only score its result")
  .requiredOption("--base-url <url>", "an OpenAI-compatible endpoint that needs no key")
  .requiredOption("--model <name>", "runs the prompt and reflects")
  .addOption(
    new Option("--optimizer <name>", "editor is ours in VS Code; none scores the seed as it is")
      .choices(["ours", "editor", "python", "none"])
      .makeOptionMandatory(),
  )
  .option("--python <program>", "a Python with gepa 0.1.4 installed", "python3")
  .option("--max-calls <n>", "evaluator calls", Number, 300)
  .option("--random-seed <n>", "for the optimizer's own choices", Number, 1)
  .option("--run-dir <dir>", "keeps our run's journal")
  .parse()
  .opts();

const seed = readFileSync(flags.seed, "utf8");
const taskModel = { name: flags.model, temperature: 0, maxOutputTokens: 16 };
const reflectionModel = { name: flags.model, temperature: 0.7, maxOutputTokens: 512 };

const started = performance.now();
const optimizers = {
  ours,
  editor: () => inEditor(workspace("local/"), flags.baseUrl),
  python,
  none: () => ({ best: { text: seed } }),
};
const result = await optimizers[flags.optimizer]();
const minutes = Number(((performance.now() - started) / 60_000).toFixed(1));
const { best, finalist = best, verdict, usage } = result;
// Where the verdict gives out the seed, whose score is known, the finalist shows what the search had found.
const [testScore, givesSeed] = [await scoreOnTestRows(finalist.text), best.text === seed];
console.log(
  JSON.stringify({
    optimizer: flags.optimizer,
    testScore,
    givesSeed,
    minutes,
    verdict,
    usage,
    text: finalist.text,
  }),
);

function workspace(provider = "") {
  const task = {
    target: "prompt.md",
    dataset: basename(flags.rows),
    evaluator: "labels",
    budget: { maxCalls: flags.maxCalls },
    taskModel: { ...taskModel, name: provider + flags.model },
    reflectionModel: { ...reflectionModel, name: provider + flags.model },
    randomSeed: flags.randomSeed,
  };
  const evaluators = { labels: { type: "checks", checks: [CHECK], concurrency: 1 } };
  return temporaryFolder({
    "prompt.md": seed,
    [task.dataset]: readFileSync(flags.rows, "utf8"),
    ".vscode/settings.json": { "gepa.tasks": { prompt: task }, "gepa.evaluators": evaluators },
  });
}

async function ours() {
  const cwd = workspace();
  const runDir = flags.runDir ? ["--run-dir", resolve(flags.runDir)] : [];
  const { stdout } = await execa({
    cwd,
    stderr: "inherit",
  })`${process.execPath} ${join(ROOT, "dist", "cli.js")} optimize --task prompt --base-url ${flags.baseUrl} --json ${runDir}`;
  return JSON.parse(stdout);
}

async function python() {
  const { baseUrl, maxCalls, randomSeed } = flags;
  const rows = await rowsOf(flags.rows);
  const input = JSON.stringify({ seed, rows, taskModel, reflectionModel, baseUrl, maxCalls, randomSeed });
  const { stdout } = await execa({
    input,
    stderr: "inherit",
  })`${flags.python} ${join(import.meta.dirname, "peer.py")}`;
  return JSON.parse(stdout);
}

async function scoreOnTestRows(prompt: string): Promise<string> {
  const client = new OpenAI({ baseURL: flags.baseUrl, apiKey: "none" });
  const rows = await rowsOf(flags.test);
  let right = 0;
  for (const { input, expected } of rows) {
    const { choices } = await client.chat.completions.create({
      model: taskModel.name,
      temperature: taskModel.temperature,
      max_tokens: taskModel.maxOutputTokens,
      messages: [
        { role: "system", content: prompt },
        { role: "user", content: input },
      ],
    });
    right += equals(CHECK, expected)({ text: choices[0].message.content ?? "", cutOff: false }).score;
  }
  return `${right}/${rows.length}`;
}

async function rowsOf(file: string) {
  const { rows } = await loadRows(process.cwd(), file, undefined);
  return rows.map((row) => ({ input: cellOf(row, "input")!, expected: cellOf(row, "expected")! }));
}
