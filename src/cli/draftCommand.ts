import { shortNameOf } from "../targets/target";
import { DRAFTED_ROWS, draftTest } from "../tasks/evaluate/draftTest";
import { counted } from "../text/figures";
import type { OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { print, tell } from "./terminal";

export interface DraftFlags extends OptimizeFlags {
  count?: number;
  name?: string;
}

/** `gepa draft`. */
export async function draftCommand(flags: DraftFlags): Promise<void> {
  const { task, seed, surroundings } = await openTask(flags, false);
  const [target] = Object.values(task.targets);
  const { dataset, rubricFile, rows } = await draftTest(task, seed, surroundings, {
    stem: flags.name ?? (target ? shortNameOf(target) : "prompt"),
    count: flags.count ?? DRAFTED_ROWS,
    signal: stopSignal(),
    onProgress: tell,
  });
  print(`Wrote ${counted(rows, "model-written row")} to ${dataset}, and a rubric to ${rubricFile}.`);
  print(
    `Read both. Then see how the critic judges: gepa evaluate --dataset ${dataset} --critic ${rubricFile} …`,
  );
}
