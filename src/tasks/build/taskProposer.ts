import { checksOf } from "../../datasets/columns";
import { SEARCHING_PROVIDERS } from "../../models/webSearch";
import { Problem } from "../../problem";
import { CopiedRows } from "../../reflection/copiedRows";
import { ModelProposer } from "../../reflection/proposer";
import type { ComponentBrief } from "../../reflection/request";
import type { Task } from "../settings/readSettings";
import type { LoadedTask } from "./loadTask";
import type { Seed } from "./seed";
import { maxLengthOf } from "./taskGuard";
import type { TaskModel } from "./taskModels";

export function proposerOf(loaded: LoadedTask, reflection: TaskModel): ModelProposer {
  const { task, seed, parts, built, labels, taskRows } = loaded;
  const { objective, background, maxLength, research, search: { instructions } = {} } = task;
  if (research && !reflection.search)
    throw new Problem(
      "input",
      `Web research needs a reflection model of ${SEARCHING_PROVIDERS.join(", ")}. ${reflection.name} has no search tool.`,
      { action: "chooseModels" },
    );
  return new ModelProposer(
    reflection.chat,
    {
      objective,
      background,
      instructions,
      maxLength,
      labels,
      rows: taskRows.rows.training,
      kind: built.kind,
      components: briefsOf(task, seed),
      scoresOnlyLabels: scoresOnlyLabels(loaded),
    },
    built.isFilled,
    parts.copyGuard ? new CopiedRows(taskRows.rows.training) : undefined,
    research ? reflection.search : undefined,
  );
}

function scoresOnlyLabels({ task: { evaluators }, taskRows }: LoadedTask): boolean {
  const [only, other] = evaluators.map(({ settings }) => settings);
  if (only?.type !== "checks" || other || taskRows.rows.training.some((row) => checksOf(row).length > 0))
    return false;
  const [check, second] = only.checks ?? [];
  return !second && (check?.type === "equals" || check?.type === "contains") && !check.value && !check.negate;
}

function briefsOf(task: Task, { components }: Seed): Record<string, ComponentBrief> {
  return Object.fromEntries(
    components.map(({ name, target, kept }) => [
      name,
      { ...target, maxLength: maxLengthOf(task, target), placeholders: kept?.placeholders ?? [] },
    ]),
  );
}
