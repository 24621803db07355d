import { InvalidArgumentError, Option, type Command } from "commander";
import { CHECK_TYPES } from "../evaluators/checks";
import { MODES, STRATEGY_NAMES } from "../tasks/settings";

export interface ColumnFlags {
  inputColumn?: string;
  expectedColumn?: string;
}

export interface OptimizeFlags extends ColumnFlags {
  task?: string;
  seed?: string;
  objective?: string;
  background?: string;
  evaluator?: string;
  timeout?: number;
  scorer?: (typeof CHECK_TYPES)[number];
  variable?: Record<string, string>;
  dataset?: string;
  valset?: string;
  mode?: (typeof MODES)[number];
  maxCalls?: number;
  maxCost?: number;
  maxIterations?: number;
  engine?: "openai" | "claude";
  taskModel?: string;
  reflectionModel?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  concurrency?: number;
  randomSeed?: number;
  strategy?: (typeof STRATEGY_NAMES)[number];
  runDir?: string;
  output?: string;
  json?: boolean;
  requireConfirmed?: boolean;
  verbose?: boolean;
}

export function withOptimizeFlags(command: Command): Command {
  command
    .optionsGroup("What to optimize:")
    .option("--task <name>", "a task of .vscode/settings.json; other flags override it")
    .option("--seed <file>", "the starting text, or - for standard input; omit it to have one drafted")
    .option("--objective <text>", "what to optimize for; required without a seed")
    .option("--background <text>", "domain knowledge and constraints")
    .optionsGroup("How to score it:")
    .option("--evaluator <command>", "a shell command that scores a candidate")
    .option(
      "--timeout <seconds>",
      "how long one call of that command may take (default: 300)",
      numberUpTo(86_400),
    )
    .addOption(
      new Option(
        "--scorer <check>",
        "run the task model and compare its output with each row's expected column",
      )
        .choices(CHECK_TYPES)
        .conflicts("evaluator"),
    )
    .option("--variable <name=value>", "a constant for a placeholder; repeat for more", withVariable)
    .optionsGroup("Rows:")
    .option("--dataset <file>", "rows, as JSON, JSONL, CSV or TSV")
    .option("--valset <file>", "rows on which candidates are compared")
    .addOption(
      new Option("--mode <mode>", "auto generalizes from 20 rows up, or with a valset").choices(MODES),
    );
  return withColumnFlags(command)
    .optionsGroup("Hard limits:")
    .option("--max-calls <n>", "evaluator calls", wholeNumber(1))
    .option("--max-cost <usd>", "US dollars", numberUpTo(Number.MAX_VALUE))
    .option("--max-iterations <n>", "iterations", wholeNumber(1))
    .optionsGroup("Models:")
    .option("--task-model <name>", "runs the prompt; provider/name")
    .option("--reflection-model <name>", "proposes better text; provider/name")
    .addOption(
      new Option(
        "--engine <engine>",
        "who reflects; openai means openai/gpt-5 unless a model is named",
      ).choices(["openai", "claude"]),
    )
    .option(
      "--base-url <url>",
      "an OpenAI-compatible endpoint that gets the model names as they are",
      httpUrl,
    )
    .option("--api-key-env <name>", "the variable with that endpoint's key; without it none is sent")
    .optionsGroup("The run:")
    .option(
      "--concurrency <n>",
      "evaluations at once (default: 1 for a command, 2 for a local model, else 8)",
      wholeNumber(1, 256),
    )
    .option("--random-seed <n>", "repeats the search's own choices", wholeNumber(-(2 ** 31), 2 ** 31 - 1))
    .addOption(new Option("--strategy <name>", "how to search").choices(STRATEGY_NAMES))
    .option("--run-dir <dir>", "where the journal goes (default: a new folder in .gepa/runs)")
    .optionsGroup("Output:")
    .option("--output <file>", "gets the best text (default: standard output)")
    .option("--json", "print exactly one JSON result on standard output")
    .option("--require-confirmed", "exit with 3 unless the gain is confirmed")
    .option("-v, --verbose", "show whole model requests and replies");
}

export function withColumnFlags(command: Command): Command {
  return command
    .option("--input-column <name>", "the column with the model's input (default: input)")
    .option("--expected-column <name>", "the column with the right answer (default: expected)");
}

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a whole number from ${least}${value > most ? ` to ${most}` : " up"}.`,
    );
  };
}

function numberUpTo(most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value > 0 && value <= most) return value;
    throw new InvalidArgumentError(
      value > most ? `It must be at most ${most}.` : "It must be a number above 0.",
    );
  };
}

function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("It must be a URL that starts with http:// or https://.");
}

function withVariable(text: string, variables: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=([^]*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as name=value.");
  return { ...variables, [name]: value };
}
