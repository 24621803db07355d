import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { scriptsIn } from "../../evaluators/commandWords";
import { WorkspaceCopies } from "../../evaluators/workspace/workspaceCopies";
import { Problem, problemInSetting } from "../../problem";
import type { Row } from "../../record/row";
import {
  judgesOutput,
  type EvaluatorSettings,
  type OutputCommandSettings,
} from "../settings/evaluatorSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import type { Seed } from "./seed";
import { outputCommandOf } from "./taskCommands";

const FOR_COPIES = ["graderFiles", "commitColumn", "fixtureColumn"] as const;

/** Whether this command of the task runs in a copy of the workspace. */
export function runsInCopy(task: Task, part: EvaluatorSettings | OutputCommandSettings): boolean {
  const output = outputCommandOf(task);
  // A program that is recorded is one that knows nothing of us, so it can only read a candidate from its own files.
  const isImplied =
    Object.keys(task.targets).length > 0 &&
    (isRecorded(task) || FOR_COPIES.some((name) => task[name] !== undefined));
  if ("type" in part) {
    if (part.type !== "command") return part.type === "speed";
    return part.workspaceCopy ?? (output ? runsInCopy(task, output) : isImplied);
  }
  if ("url" in part || part.worker) return false;
  // With no check or critic to read what it prints, it is the files that it leaves which are graded.
  const leavesFiles = !task.evaluators.some(({ settings }) => judgesOutput(settings));
  return part.workspaceCopy ?? (isImplied || (leavesFiles && Object.keys(task.targets).length > 0));
}

export function isRecorded({ record = false, swapModel = false }: Task): boolean {
  return record || swapModel;
}

/** Undefined if no command of the task runs in one. @param datasets every file that its rows were read from */
export async function copiesFor(
  task: Task,
  seed: Seed,
  rows: readonly Row[],
  datasets: readonly string[],
  { folder, testsets = [] }: Surroundings,
): Promise<WorkspaceCopies | undefined> {
  const output = outputCommandOf(task);
  const graders = task.evaluators.map(({ settings }) => settings);
  const refusal = (key: string, cause: string): Problem =>
    problemInSetting(["gepa.tasks", task.name ?? "", key], cause);
  const worksInCopy = output !== undefined && runsInCopy(task, output);
  const named = [task.graderFiles ?? []].flat();
  if (named.length > 0 && !worksInCopy)
    throw refusal(
      "graderFiles",
      "they are kept from an output command in a workspace copy, and the task has none.",
    );
  const missing = named.find((file) => !existsSync(resolve(folder, file)));
  if (missing !== undefined) throw refusal("graderFiles", `there is no file or folder ${missing}.`);
  if (!worksInCopy && !graders.some((one) => runsInCopy(task, one))) {
    const unused = FOR_COPIES.find((name) => task[name] !== undefined);
    if (unused) throw refusal(unused, "it needs a command that runs in a workspace copy.");
    return undefined;
  }
  if (Object.keys(seed.targets).length === 0)
    throw new Problem(
      "input",
      "A workspace copy needs a seed from a file, for the candidate to be written into.",
    );

  const scriptsOf = (part: object | undefined): string[] =>
    part && "command" in part && typeof part.command === "string" ? scriptsIn(part.command) : [];
  const ofGraders = graders
    .flatMap((one) => [...scriptsOf(one), ("rubricFile" in one && one.rubricFile) || []])
    .flat();
  return WorkspaceCopies.plan(folder, {
    filesWith: (components) => seed.filesWith(components),
    rows,
    datasets: [...datasets, ...testsets],
    // The settings may hold a rubric, or a value that a check looks for.
    graderFiles: worksInCopy ? [...named, ...ofGraders, ".vscode/settings.json"] : [],
    scripts: worksInCopy ? scriptsOf(output) : ofGraders,
    commitColumn: task.commitColumn,
    fixtureColumn: task.fixtureColumn,
  });
}
