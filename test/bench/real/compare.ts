// `npm run bench:real`: runs an optimizer on a real model, and scores what it returns on rows that it never had.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { execa } from "execa";
import OpenAI from "openai";
import PQueue from "p-queue";
import { ROOT } from "../../../scripts/tools/paths";
import { cellOf } from "../../../src/datasets/columns";
import { loadRows } from "../../../src/datasets/loadRows";
import { seededRandom, shuffled } from "../../../src/engine/random";
import { equals } from "../../../src/evaluators/checks/textChecks";
import { temporaryFolder } from "../../support/editor/folders";
import { inEditor } from "./inEditor";

const CHECK = { type: "equals", ignoreCase: true } as const;
const CONCURRENCY = 4;
const PASTED_ROWS = 24;

const program = new Command("npm run bench:real --")
  .argument(
    "<task>",
    "a folder with prompt.md, rows.jsonl for the optimizer, and test.jsonl to score its result",
  )
  .requiredOption("--base-url <url>", "an OpenAI-compatible endpoint that needs no key")
  .requiredOption("--model <name>", "runs the prompt")
  .option("--reflection-model <name>", "by default the same")
  .addOption(
    new Option("--optimizer <name>", "editor is ours in VS Code; examples pastes rows under the seed")
      .choices(["ours", "editor", "python", "examples", "none"])
      .makeOptionMandatory(),
  )
  .option("--python <program>", "a Python with gepa 0.1.4 installed", "python3")
  .option("--max-calls <n>", "evaluator calls", Number, 300)
  .option("--random-seed <n>", "for the optimizer's own choices", Number, 1)
  .parse();
const [flags, [folder]] = [program.opts(), program.args];

const seed = readFileSync(join(folder, "prompt.md"), "utf8");
const taskModel = { name: flags.model, temperature: 0, maxOutputTokens: 40 };
const reflectionModel = flags.reflectionModel
  ? { name: flags.reflectionModel }
  : { name: flags.model, temperature: 0.7, maxOutputTokens: 700 };

const optimizers = {
  ours,
  editor: () => inEditor(workspace("local/"), flags.baseUrl),
  python,
  examples,
  none: () => ({ best: { text: seed } }),
};
const { best, verdict, usage } = await optimizers[flags.optimizer]();
const testScore = await scoreOnTestRows(best.text);
console.log(
  JSON.stringify({
    optimizer: flags.optimizer,
    testScore,
    ownScore: best.score,
    verdict,
    usage,
    text: best.text,
  }),
);

function workspace(provider = "") {
  const task = {
    target: "prompt.md",
    dataset: "rows.jsonl",
    evaluator: "answer",
    budget: { maxCalls: flags.maxCalls },
    taskModel: { ...taskModel, name: provider + taskModel.name },
    reflectionModel: { ...reflectionModel, name: provider + reflectionModel.name },
    randomSeed: flags.randomSeed,
  };
  const evaluators = { answer: { type: "checks", checks: [CHECK], concurrency: CONCURRENCY } };
  return temporaryFolder({
    "prompt.md": seed,
    "rows.jsonl": readFileSync(join(folder, "rows.jsonl"), "utf8"),
    ".vscode/settings.json": { "gepa.tasks": { prompt: task }, "gepa.evaluators": evaluators },
  });
}

async function ours() {
  const { stdout } = await execa({
    cwd: workspace(),
    stderr: "inherit",
  })`${process.execPath} ${join(ROOT, "dist", "cli.js")} optimize --task prompt --base-url ${flags.baseUrl} --json`;
  return JSON.parse(stdout);
}

async function python() {
  const { baseUrl, maxCalls, randomSeed } = flags;
  const rows = await rowsOf("rows.jsonl");
  const input = JSON.stringify({ seed, rows, taskModel, reflectionModel, baseUrl, maxCalls, randomSeed });
  const { stdout } = await execa({
    input,
    stderr: "inherit",
  })`${flags.python} ${join(import.meta.dirname, "peer.py")}`;
  return JSON.parse(stdout);
}

async function examples() {
  const rows = shuffled(await rowsOf("rows.jsonl"), seededRandom(flags.randomSeed)).slice(0, PASTED_ROWS);
  const pasted = rows.map(({ input, expected }) => `Input: ${input}\nAnswer: ${expected}`);
  return { best: { text: `${[seed.trim(), "Examples:", ...pasted].join("\n\n")}\n` } };
}

/** In percent. */
async function scoreOnTestRows(prompt: string): Promise<number> {
  const client = new OpenAI({ baseURL: flags.baseUrl, apiKey: "none" });
  const rows = await rowsOf("test.jsonl");
  let right = 0;
  await new PQueue({ concurrency: CONCURRENCY }).addAll(
    rows.map(({ input, expected }) => async () => {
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
    }),
  );
  return Number(((100 * right) / rows.length).toFixed(1));
}

async function rowsOf(file: string) {
  const { rows } = await loadRows(folder, file);
  return rows.map((row) => ({ input: cellOf(row, "input")!, expected: cellOf(row, "expected")! }));
}
