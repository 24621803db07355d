import { once } from "node:events";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import { prepareRun, type PreparedRun } from "../../tasks/run/prepareRun";
import type { RunOptions } from "../../tasks/run/readyRun";
import type { Services } from "../services";
import { SettingsDraft } from "../workspace/settingsDraft";
import { withReadyTask } from "./readyTask";
import type { Runner } from "./runner";

interface Wanted extends Pick<RunOptions, "aim"> {
  /** A seed to score the present text against, with no search. */
  earlier?: Components;
}

export function prepareTask(
  draft: SettingsDraft,
  name: string,
  services: Services,
  signal: AbortSignal,
  { earlier, aim }: Wanted = {},
): Promise<PreparedRun> {
  return withReadyTask(draft, name, services, ({ task, seed, surroundings }) => {
    if (earlier && Object.keys(earlier).join() !== Object.keys(seed.texts).join())
      throw new Problem("input", `The task ${name} has other targets now than it had in that run.`);
    const onDoubt = (message: string): Promise<void> => askToGoOn(message, services.runner, signal);
    const scored = earlier && { seed: earlier, mix: seed.texts };
    return prepareRun({ ...task, ...aim }, seed, { ...surroundings, onDoubt }, { signal, scored, aim });
  });
}

async function askToGoOn(message: string, runner: Runner, signal: AbortSignal): Promise<void> {
  const asked = vscode.window.showWarningMessage(message, "Stop", "Go On Anyway");
  const pressed = await Promise.race([asked, once(signal, "abort")]);
  if (pressed !== "Go On Anyway") runner.stop();
}
