import { join } from "node:path";
import { execa } from "execa";
import { EXAMPLES, ROOT } from "../tools/paths";
import type { Provider } from "./provider";

/** Runs the jobs example in the terminal and returns its exit code. Later flags override earlier ones. */
export async function runHeadless(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  models: Provider["suggested"],
): Promise<number> {
  if (models)
    console.error(`Using ${models.task} as the task model and ${models.reflection} for reflection.`);
  // Ctrl+C reaches the CLI too, which must be left time to report its best candidate.
  process.on("SIGINT", () => undefined);
  const { exitCode } = await execa({
    cwd: EXAMPLES,
    env: {
      ...env,
      ...(models && { GEPA_TASK_MODEL: models.task, GEPA_REFLECTION_MODEL: models.reflection }),
    },
    stdio: "inherit",
    reject: false,
  })`${process.execPath} ${join(ROOT, "dist", "cli.js")} optimize --task jobs ${args}`;
  return exitCode ?? 1;
}
