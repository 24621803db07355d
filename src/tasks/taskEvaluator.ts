import { extname } from "node:path";
import type { Evaluator } from "../engine/ports";
import type { Row } from "../engine/row";
import { ChecksEvaluator } from "../evaluators/checksEvaluator";
import { CommandEvaluator } from "../evaluators/commandEvaluator";
import { PromptTemplate } from "../evaluators/promptTemplate";
import type { Command } from "../evaluators/protocol";
import { missingProgram } from "../evaluators/shell";
import { WorkspaceCopies } from "../evaluators/workspaceCopies";
import { Problem } from "../problem";
import type { Brief } from "../reflection/request";
import type { Task } from "./readSettings";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { buildModel, type ModelAccess, type TaskModel } from "./taskModels";
import { taskRequestOf } from "./taskRequest";

/** What a front supplies for a task to run. */
export interface Surroundings {
  folder: string;
  env: NodeJS.ProcessEnv;
  models: ModelAccess;
  /** Hears that the evaluator may not read the candidate. The run goes on when this resolves, unless it was stopped. */
  onDoubt?: (message: string) => Promise<void>;
}

export interface TaskEvaluator {
  evaluator: Evaluator;
  concurrency: number;
  kind: Brief["kind"];
  isFilled: (placeholder: string) => boolean;
  model?: TaskModel;
  copies?: WorkspaceCopies;
}

const TIMEOUT_SECONDS = 300;

/** Throws if the seed or any row doesn't suit the evaluator. */
export async function buildEvaluator(
  task: Task,
  seed: Seed,
  rows: readonly Row[],
  surroundings: Surroundings,
): Promise<TaskEvaluator> {
  const settings = task.evaluator;
  switch (settings.type) {
    case "checks": {
      const requestOf = taskRequestOf(seed);
      const template = new PromptTemplate(rows, columnsOf(task), task.variables ?? {});
      const model = await buildModel("task", task.taskModel, surroundings.models);
      const evaluator = new ChecksEvaluator(
        model.chat,
        template,
        settings.checks,
        columnsOf(task),
        requestOf,
      );
      evaluator.checkRows(rows);
      template.check(requestOf(seed.texts).prompt);
      return {
        evaluator,
        model,
        concurrency: settings.concurrency ?? (model.isLocal ? 2 : 8),
        kind: "prompt",
        isFilled: template.isFilled,
      };
    }
    case "command": {
      const { command, range, timeoutSeconds = TIMEOUT_SECONDS, concurrency = 1, workspaceCopy } = settings;
      const setting = ["gepa.evaluators", task.evaluatorName ?? "", "command"];
      const runnable = await commandOf("evaluator", command, setting, seed, surroundings);
      if (workspaceCopy && Object.keys(seed.targets).length === 0)
        throw new Problem(
          "input",
          "A workspace copy needs a seed from a file, for the candidate to be written into.",
        );
      const copies = workspaceCopy
        ? await WorkspaceCopies.plan(surroundings.folder, concurrency, (components) =>
            seed.filesWith(components),
          )
        : undefined;
      const evaluator = new CommandEvaluator({ ...runnable, range, timeoutSeconds, copies });
      return { evaluator, concurrency, kind: "text", isFilled: () => false, copies };
    }
  }
}

export async function commandOf(
  role: string,
  command: string,
  setting: string[],
  { components: [first] }: Seed,
  { folder, env }: Surroundings,
): Promise<Command> {
  const missing = await missingProgram(command, folder, env);
  if (missing !== undefined) {
    throw new Problem(
      "input",
      `The ${role}'s command can't run: ${missing} was not found, or is not executable. It runs in ${folder}.`,
      { action: "editSetting", path: setting },
    );
  }
  return {
    command,
    folder,
    env,
    timeoutSeconds: TIMEOUT_SECONDS,
    extension: first?.target && !first.isEncoded ? extname(first.target.file) : ".txt",
  };
}
