import { InvalidArgumentError, Option, type Command } from "commander";
import { FRONTIER_TYPES } from "../engine/events";
import { COMPONENT_ORDERS, SELECTORS, STRATEGY_NAMES, SWITCHES } from "../engine/parts";
import { CHECK_TYPES } from "../evaluators/checks";
import { BUDGET_NAMES, MODES } from "../tasks/settings";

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
  workspaceCopy?: boolean;
  components?: (typeof COMPONENT_ORDERS)[number];
  scorer?: (typeof CHECK_TYPES)[number];
  variable?: Record<string, string>;
  dataset?: string;
  valset?: string;
  testset?: string;
  validator?: string;
  maxLength?: number;
  budget?: (typeof BUDGET_NAMES)[number];
  maxMinutes?: number;
  targetScore?: number;
  patience?: number;
  minImprovement?: number;
  selector?: (typeof SELECTORS)[number];
  frontier?: (typeof FRONTIER_TYPES)[number];
  minibatchSize?: number;
  validationRows?: number;
  proposalsInFlight?: number;
  instructions?: string;
  without?: (typeof SWITCHES)[number][];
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
    .option(
      "--seed <file>",
      "the starting text: FILE, FILE#NAME, or - for standard input; omit it to have one drafted",
    )
    .option("--objective <text>", "what to optimize for; required without a seed")
    .option("--background <text>", "domain knowledge and constraints")
    .optionsGroup("How to score it:")
    .option("--evaluator <command>", "a shell command that scores a candidate")
    .option(
      "--workspace-copy",
      "run it in a copy of this folder that holds the candidate; it may then be a test command",
    )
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
    .option("--validator <command>", "a shell command that rejects a proposal by exiting 1")
    .option("--max-length <n>", "the most characters of a candidate", wholeNumber(1))
    .optionsGroup("Rows:")
    .option("--dataset <file>", "rows, as JSON, JSONL, CSV or TSV")
    .option("--valset <file>", "rows on which candidates are compared")
    .option("--testset <file>", "rows that are all sealed for the verdict")
    .addOption(
      new Option("--mode <mode>", "auto seals rows from 20 up, or with a valset or testset").choices(MODES),
    );
  return withColumnFlags(command)
    .optionsGroup("Hard limits:")
    .option("--max-calls <n>", "evaluator calls", wholeNumber(1))
    .option("--max-cost <usd>", "US dollars", numberUpTo(Number.MAX_VALUE))
    .option("--max-iterations <n>", "iterations", wholeNumber(1))
    .addOption(
      new Option("--budget <size>", "calls for about 8, 20 or 50 proposals and the verdict")
        .choices(BUDGET_NAMES)
        .conflicts(["maxCalls", "maxCost", "maxIterations"]),
    )
    .optionsGroup("Earlier stops:")
    .option("--max-minutes <n>", "start no iteration after this long", numberUpTo(Number.MAX_VALUE))
    .option(
      "--target-score <score>",
      "when the leader reaches this on the search rows",
      numberFrom(-Infinity),
    )
    .option("--patience <n>", "after this many iterations with no improvement", wholeNumber(1))
    .option("--min-improvement <gain>", "the least that --patience counts as one", numberFrom(0))
    .optionsGroup("The search:")
    .addOption(new Option("--strategy <name>", "how to search").choices(STRATEGY_NAMES))
    .addOption(new Option("--without <part...>", "parts of the strategy to switch off").choices(SWITCHES))
    .addOption(new Option("--selector <name>", "how a parent is drawn").choices(SELECTORS))
    .addOption(new Option("--frontier <type>", "what a candidate can lead").choices(FRONTIER_TYPES))
    .addOption(new Option("--components <order>", "how a proposal takes several").choices(COMPONENT_ORDERS))
    .option("--minibatch-size <n>", "rows shown in one reflection (default: 3)", wholeNumber(1, 100))
    .option("--validation-rows <n>", "the most rows on which a child meets the leader", wholeNumber(1))
    .option("--proposals-in-flight <n>", "proposals worked on at once", wholeNumber(1, 16))
    .option("--instructions <text>", "your own words to the reflection model on what to change")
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

function numberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && Number.isFinite(value) && value >= least) return value;
    throw new InvalidArgumentError(`It must be a number${least > -Infinity ? ` from ${least} up` : ""}.`);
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
