import type { Guard } from "../../engine/ports";
import { objectionOf } from "../../evaluators/validator";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import { settingsFault } from "../../reflection/guards/generationSettings";
import { schemaFault } from "../../reflection/guards/outputSchema";
import type { RowText } from "../../reflection/guards/rowText";
import { faultOf } from "../../reflection/guards/text";
import { labelOf, type Target } from "../../targets/target";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import type { Seed, SeedComponent } from "./seed";
import { commandOf } from "./taskCommands";
import type { TaskEvaluator } from "./taskEvaluator";

/** What agents that load a skill allow for its description. */
const SKILL_DESCRIPTION_LENGTH = 1024;

/** The free checks first, and then the task's validator. Throws if the seed itself is no fit schema or settings. */
export async function buildGuard(
  task: Task,
  seed: Seed,
  rowText: RowText,
  { isFilled, requests }: Pick<TaskEvaluator, "isFilled" | "requests">,
  surroundings: Surroundings,
): Promise<Guard> {
  for (const component of seed.components) {
    const fault = component.text.trim() && (await formFault(component, component.text));
    if (fault && component.target)
      throw new Problem("input", `${labelOf(component.target)} ${fault}.`, {
        action: "openFile",
        file: component.target.file,
      });
  }
  const setting = ["gepa.tasks", task.name ?? "", "validator"];
  const validator =
    task.validator &&
    (await commandOf("validator", { command: task.validator }, setting, seed, surroundings));

  return async (components, parent, context) => {
    for (const component of seed.components) {
      const { name, target, kept } = component;
      const text = components[name] ?? "";
      if (text === component.text || text === parent?.[name]) continue;
      const form = await formFault(component, text);
      const fault =
        (form && `The proposal ${form}.`) ??
        faultOf({ [name]: text }, parent, isFilled, maxLengthOf(task, target)) ??
        kept?.faultOf(text);
      if (fault) return fault;
    }
    return (
      rowText.faultOf(components) ??
      writingFault(seed, components) ??
      requests?.faultOf(components) ??
      (validator ? await objectionOf(validator, components, context) : undefined)
    );
  };
}

export function maxLengthOf(task: Task, target: Target | undefined): number | undefined {
  const isDescription = target?.name === "description" && /(^|\/)SKILL\.md$/i.test(target.file);
  const limit = target?.maxLength ?? task.maxLength;
  return isDescription ? Math.min(limit ?? Infinity, SKILL_DESCRIPTION_LENGTH) : limit;
}

async function formFault({ target, text: seed }: SeedComponent, text: string): Promise<string | undefined> {
  if (target?.outputSchema) return schemaFault(text, seed);
  return target?.ranges && settingsFault(text, target.ranges);
}

/** A candidate that can't be written back is not worth scoring. */
function writingFault(seed: Seed, components: Components): string | undefined {
  try {
    seed.filesWith(components, true);
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return `The proposal doesn't fit its file. ${error.message}`;
    throw error;
  }
}
