import { join } from "node:path";
import type { TimedEvent } from "../../src/record/events";
import { Journal } from "../../src/runs/journal";

/** Saves events as a run of the task `name`, whose target is prompt.md. Returns its folder. */
export function saveRun(workspace: string, name: string, events: Iterable<TimedEvent>): string {
  const folder = join(workspace, ".gepa", "runs", `2026-01-01-00-00-00-${name}-0000`);
  const journal = Journal.create(folder, {
    task: name,
    targets: { prompt: { file: "prompt.md" } },
    taskModel: "simulated/task",
    reflectionModel: "simulated/reflection",
    randomSeed: 1,
    conditions: {},
    inputs: [],
  });
  for (const event of events) journal.append(event);
  journal.close();
  return folder;
}
