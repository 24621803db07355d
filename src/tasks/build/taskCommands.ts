import { extname } from "node:path";
import { forShell } from "../../evaluators/forShell";
import type { Command } from "../../evaluators/protocol";
import { missingProgram } from "../../evaluators/shell";
import { Problem } from "../../problem";
import type { OutputCommandSettings } from "../settings/evaluatorSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import type { Seed } from "./seed";

export const TIMEOUT_SECONDS = 300;

/** Throws if the command's program is not there. */
export async function commandOf(
  role: string,
  { command, timeoutSeconds = TIMEOUT_SECONDS }: { command: string; timeoutSeconds?: number },
  setting: string[],
  { components: [first] }: Seed,
  { folder, env }: Surroundings,
): Promise<Command> {
  const local = forShell(command, env);
  const missing = await missingProgram(local.command, folder, env);
  if (missing !== undefined) {
    throw new Problem(
      "input",
      `The ${role}'s command can't run: ${missing} was not found, or is not executable. It runs in ${folder}.`,
      { action: "editSetting", path: setting },
    );
  }
  const extension = first?.target && !first.isEncoded ? extname(first.target.file) : ".txt";
  return { ...local, folder, timeoutSeconds, extension };
}

export function outputCommandOf({
  outputCommand,
}: Pick<Task, "outputCommand">): OutputCommandSettings | undefined {
  return typeof outputCommand === "string" ? { command: outputCommand } : outputCommand;
}
