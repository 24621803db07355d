import { extname } from "node:path";
import type { Evaluator } from "../engine/ports";
import type { Row } from "../engine/row";
import { ChecksEvaluator } from "../evaluators/checksEvaluator";
import { CommandEvaluator } from "../evaluators/commandEvaluator";
import { PromptTemplate } from "../evaluators/promptTemplate";
import { missingProgram } from "../evaluators/shell";
import { Problem } from "../problem";
import type { Brief } from "../reflection/request";
import type { Task } from "./readSettings";
import { buildModel, type ModelAccess, type TaskModel } from "./taskModels";
import { columnsOf } from "./taskRows";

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

/** Throws if the seed or any row doesn't suit the evaluator. */
export async function buildEvaluator(
  task: Task,
  seed: string,
  rows: readonly Row[],
  { folder, env, models }: Surroundings,
): Promise<TaskEvaluator> {
  const settings = task.evaluator;
  switch (settings.type) {
    case "checks": {
      const template = new PromptTemplate(rows, columnsOf(task), task.variables ?? {});
      const model = await buildModel("task", task.taskModel, models);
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
      const { command, range, timeoutSeconds = 300, concurrency = 1 } = settings;
      const missing = await missingProgram(command, folder, env);
      if (missing !== undefined) {
        throw new Problem(
          "input",
          `The evaluator's command can't run: ${missing} was not found, or is not executable. It runs in ${folder}.`,
          {
            action: "editSetting",
            path: ["gepa.evaluators", task.evaluatorName ?? "", "command"],
          },
        );
      }
      const extension = task.target ? extname(task.target.file) : ".txt";
      const evaluator = new CommandEvaluator({ command, range, timeoutSeconds, folder, env, extension });
      return { evaluator, concurrency, kind: "text", isFilled: () => false };
    }
  }
}
