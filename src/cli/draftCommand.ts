import { shortNameOf } from "../targets/target";
import { DRAFTED_ROWS, draftTest } from "../tasks/evaluate/draftTest";
import { counted } from "../text/figures";
import { EXIT_CODES } from "./exitCodes";
import type { OptimizeFlags } from "./flags";
import { openTask, stopSignal } from "./openTask";
import { sameCommandLine } from "./resumeLine";
import { print, tell } from "./terminal";

export interface DraftFlags extends OptimizeFlags {
  count?: number;
  name?: string;
}

/** `gepa draft`. Returns the exit code. */
export async function draftCommand(flags: DraftFlags): Promise<number> {
  const { task, seed, surroundings } = await openTask(flags, false);
  const [target] = Object.values(task.targets);
  const [signal, count] = [stopSignal(), flags.count ?? DRAFTED_ROWS];
  const stem = flags.name ?? (target ? shortNameOf(target) : "prompt");
  const drafted = await draftTest(task, seed, surroundings, { stem, count, signal, onProgress: tell }).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error;
    },
  );
  if (!drafted) {
    tell(`You stopped it. What was drafted is saved.\n${sameCommandLine()}`);
    return EXIT_CODES.stopped;
  }
  const { dataset, rubricFile, rows, cutShort } = drafted;
  print(`Wrote ${counted(rows, "model-written row")} to ${dataset}, and a rubric to ${rubricFile}.`);
  if (cutShort) {
    tell(`Drafting ended early, at ${rows} of ${count} rows. ${cutShort.message}\n${sameCommandLine()}`);
    return cutShort.kind === "system" ? EXIT_CODES.system : EXIT_CODES.finished;
  }
  print(
    `Read both. Then see how the critic judges: gepa evaluate --dataset ${dataset} --critic ${rubricFile} …`,
  );
  return EXIT_CODES.finished;
}
