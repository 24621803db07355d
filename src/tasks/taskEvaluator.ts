import { extname } from "node:path";
import type { Evaluator, Guard } from "../engine/ports";
import type { Row } from "../engine/row";
import { ChecksEvaluator } from "../evaluators/checksEvaluator";
import { CommandEvaluator } from "../evaluators/commandEvaluator";
import { PromptTemplate } from "../evaluators/promptTemplate";
import type { Command } from "../evaluators/protocol";
import { missingProgram } from "../evaluators/shell";
import { objectionOf } from "../evaluators/validator";
import { Problem } from "../problem";
import { faultOf, lostLabel } from "../reflection/guards";
import type { Brief } from "../reflection/request";
import type { Task } from "./readSettings";
import { columnsOf } from "./rowFiles";
import { buildModel, type ModelAccess, type TaskModel } from "./taskModels";

/** What a front supplies for a task to run. */
export interface Surroundings {
  folder: string;
  env: NodeJS.ProcessEnv;
  models: ModelAccess;
}

export interface TaskEvaluator {
  evaluator: Evaluator;
  concurrency: number;
  kind: Brief["kind"];
  isFilled: (placeholder: string) => boolean;
  model?: TaskModel;
}

const TIMEOUT_SECONDS = 300;

/** Throws if the seed or any row doesn't suit the evaluator. */
export async function buildEvaluator(
  task: Task,
  seed: string,
  rows: readonly Row[],
  surroundings: Surroundings,
): Promise<TaskEvaluator> {
  const settings = task.evaluator;
  switch (settings.type) {
    case "checks": {
      const template = new PromptTemplate(rows, columnsOf(task), task.variables ?? {});
      const model = await buildModel("task", task.taskModel, surroundings.models);
      const evaluator = new ChecksEvaluator(model.chat, template, settings.checks, columnsOf(task));
      evaluator.checkRows(rows);
      template.check(seed);
      return {
        evaluator,
        model,
        concurrency: settings.concurrency ?? (model.isLocal ? 2 : 8),
        kind: "prompt",
        isFilled: template.isFilled,
      };
    }
    case "command": {
      const { command, range, timeoutSeconds = TIMEOUT_SECONDS, concurrency = 1 } = settings;
      const setting = ["gepa.evaluators", task.evaluatorName ?? "", "command"];
      const runnable = await commandOf("evaluator", command, setting, task, surroundings);
      const evaluator = new CommandEvaluator({ ...runnable, range, timeoutSeconds });
      return { evaluator, concurrency, kind: "text", isFilled: () => false };
    }
  }
}

/** The free checks first, and then the task's validator. */
export async function buildGuard(
  task: Task,
  seed: string,
  labels: ReadonlySet<string>,
  isFilled: TaskEvaluator["isFilled"],
  surroundings: Surroundings,
): Promise<Guard> {
  const setting = ["gepa.tasks", task.name ?? "", "validator"];
  const validator =
    task.validator && (await commandOf("validator", task.validator, setting, task, surroundings));
  return async (components, parent, context) =>
    faultOf(components, parent, isFilled, task.maxLength) ??
    lostLabel(components, seed, labels) ??
    (validator ? await objectionOf(validator, components, context) : undefined);
}

async function commandOf(
  role: string,
  command: string,
  setting: string[],
  { target }: Task,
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
    extension: target ? extname(target.file) : ".txt",
  };
}
