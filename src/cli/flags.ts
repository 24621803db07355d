import { Option, type Command } from "commander";
import { CHECK_TYPES } from "../datasets/checkSchema";
import type { Limits } from "../record/events";
import { BUDGET_NAMES } from "../tasks/settings/steeringSettings";
import { httpUrl, numberUpTo, wholeNumber, withItem, withJson, withPair } from "./flagValues";
import { SWITCH_NAMES, withSettingFlags } from "./settingFlags";

export interface ColumnFlags {
  inputColumn?: string;
  expectedColumn?: string;
}

/** Those that code reads by name. The flags of `settingFlags.ts` go straight into the task. */
export interface OptimizeFlags extends ColumnFlags, Limits {
  task?: string;
  seed?: string;
  prompt?: string;
  provider?: string;
  allowCode?: boolean;
  evaluator?: string;
  timeout?: number;
  workspaceCopy?: boolean;
  scorer?: string[];
  critic?: string;
  speed?: string;
  worker?: string;
  http?: string;
  evaluatorJson?: unknown[];
  weight?: Record<string, string>;
  withoutAssertion?: string[];
  outputCommand?: string;
  set?: Record<string, string>;
  weightColumn?: string;
  variable?: Record<string, string>;
  dataset?: string;
  budget?: (typeof BUDGET_NAMES)[number];
  engine?: "openai" | "claude";
  taskModel?: string;
  criticModel?: string;
  reflectionModel?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  runDir?: string;
  output?: string;
  json?: boolean;
  requireConfirmed?: boolean;
  verbose?: boolean;
  dryRun?: boolean;
  stage?: boolean;
  report?: string[];
  withRows?: boolean;
}

export const WITH_ROWS = [
  "--with-rows",
  "list every search row that was fixed or broken; a Markdown report holds no text of a row without it",
] as const;

/** What any command needs to know of a task's text. */
export function withSeedFlags(command: Command): Command {
  command
    .optionsGroup("The task:")
    .option("--task <name>", "a task of .vscode/settings.json; other flags override it")
    .option(
      "--seed <file>",
      "the starting text: FILE, FILE#NAME, FILE:LINE, a promptfooconfig.yaml, or - for standard input; omit it to have one drafted",
    )
    .option("--prompt <name>", "which prompt of a promptfoo project: its number, label or file")
    .option("--provider <name>", "which of its providers: its number, label or id");
  return withSettingFlags(command, "task")
    .option("--variable <name=value>", "a constant for a placeholder; repeat for more", withPair)
    .option(
      "--set <key=value>",
      "any setting of a task, such as taskModel.temperature=0; repeat for more",
      withPair,
    );
}

export function withScoringFlags(command: Command): Command {
  withSeedFlags(command)
    .optionsGroup("How to score it (several combine):")
    .option("--evaluator <command>", "a shell command that scores a candidate")
    .option(
      "--scorer <check>",
      `check the output against each row's expected column: ${CHECK_TYPES.filter((type) => type !== "length" && type !== "critic").join(", ")}, or any check as JSON; repeat for more`,
      withItem,
    )
    .option("--critic <rubric>", "a model scores the output by this text, or by the file of this name")
    .option("--speed <command>", "time this command, whose output must stay the same")
    .option("--worker <command>", "a program that stays alive and scores lines of JSON")
    .option("--http <url>", "a service that scores what is posted to it", httpUrl)
    .option("--evaluator-json <json>", "any evaluator, as in gepa.evaluators; repeat for more", withJson)
    .option("--weight <name=n>", "an evaluator's weight, such as critic=2", withPair)
    .option("--without-assertion <name>", "score without an assertion of the rows", withItem)
    .option("--allow-code", "run the JavaScript and Python assertions in the rows of --dataset")
    .option("--output-command <command>", "your program, run in the task model's place")
    .option(
      "--workspace-copy",
      "run the command in a copy of this folder that holds the candidate; it may then be a test command",
    )
    .option(
      "--timeout <seconds>",
      "how long one call of a program or service may take (default: 300)",
      numberUpTo(86_400),
    );
  withSettingFlags(command, "scoring");
  withSettingFlags(command.optionsGroup("Rows:"), "rows").option(
    "--weight-column <name>",
    "the column with how much each row counts",
  );
  return withModelFlags(withColumnFlags(command))
    .optionsGroup("Limits:")
    .option("--max-calls <n>", "evaluator calls", wholeNumber(1))
    .option("--max-cost <usd>", "US dollars", numberUpTo(Number.MAX_VALUE));
}

export function withModelFlags(command: Command): Command {
  command
    .optionsGroup("Models:")
    .option("--task-model <name>", "runs the prompt; provider/name")
    .option("--critic-model <name>", "scores by a rubric (default: the reflection model)")
    .option("--reflection-model <name>", "proposes better text; provider/name")
    .addOption(
      new Option(
        "--engine <engine>",
        "who reflects: Claude Code, which is the default when no model is set, or the newest GPT model that OpenAI lists unless one is named",
      ).choices(["claude", "openai"]),
    );
  return withEndpointFlags(command);
}

function withEndpointFlags(command: Command): Command {
  return command
    .option(
      "--base-url <url>",
      "an OpenAI-compatible endpoint that gets the model names as they are",
      httpUrl,
    )
    .option("--api-key-env <name>", "the variable with that endpoint's key; without it none is sent");
}

export function withOptimizeFlags(command: Command): Command {
  withScoringFlags(command)
    .option("--max-iterations <n>", "iterations", wholeNumber(1))
    .addOption(
      new Option("--budget <size>", "calls for about 8, 20 or 50 proposals and the verdict")
        .choices(BUDGET_NAMES)
        .conflicts(["maxCalls", "maxCost", "maxIterations"]),
    );
  withSettingFlags(command.optionsGroup("Earlier stops:"), "stops");
  withSettingFlags(command.optionsGroup("The search:"), "search").addOption(
    new Option("--without <part...>", "parts of the strategy to switch off").choices(SWITCH_NAMES),
  );
  return withSettingFlags(command.optionsGroup("The run:"), "run")
    .option("--dry-run", "only try three rows and one reflection, and estimate the run's cost and time")
    .option("--run-dir <dir>", "where the journal goes (default: a new folder in .gepa/runs)")
    .optionsGroup("Output:")
    .option("--output <file>", "gets the best text (default: standard output)")
    .option(
      "--report <file>",
      "gets a report: CSV if it ends in .csv, else Markdown; repeat for more",
      withItem,
    )
    .option(...WITH_ROWS)
    .option("--stage", "save a confirmed result in .gepa/staged for review (default: where CI is set)")
    .option("--no-stage", "don't")
    .option("--json", "print exactly one JSON result on standard output")
    .option("--require-confirmed", "exit with 3 unless the verdict is Better or No worse")
    .option("-v, --verbose", "show whole model requests and replies");
}

export function withColumnFlags(command: Command): Command {
  return command
    .option("--input-column <name>", "the column with the model's input (default: input)")
    .option("--expected-column <name>", "the column with the right answer (default: expected)");
}

/** These say how one call of `gepa` goes, and leave its task as it is. */
const BESIDE_THE_TASK = new Set<string>([
  ...[
    "task",
    "baseUrl",
    "apiKeyEnv",
    "runDir",
    "output",
    "report",
    "stage",
    "json",
    "requireConfirmed",
    "verbose",
  ],
  "keepSeed",
  "withRows",
  "allowCode",
]);

export function changesTask(flags: OptimizeFlags): boolean {
  return Object.keys(flags).some((name) => !BESIDE_THE_TASK.has(name));
}
