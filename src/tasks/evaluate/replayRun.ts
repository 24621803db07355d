import { testedRows } from "../../engine/optimize";
import { seededRandom } from "../../engine/random";
import { replay, type Replayed } from "../../engine/replay";
import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import type { Limits } from "../../record/events";
import { bestCandidate, hasWinner } from "../../record/verdict";
import type { SavedRun } from "../../runs/journal";
import { loadTask } from "../build/loadTask";
import type { Seed } from "../build/seed";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { paidScoring } from "./paidWork";

export interface Replay {
  run: SavedRun;
  /** Undefined if the run had no winner. */
  replayed?: Replayed & { against: "today" | "seed" };
}

/** Scores a run's winner against today's text, or against the run's seed where today's text is that winner. */
export async function replayRun(
  run: SavedRun,
  task: Task,
  today: Seed,
  surroundings: Surroundings,
  options: { signal: AbortSignal; limits?: Limits },
): Promise<Replay> {
  const { state, journal } = run;
  const [seed, winner] = [state.candidates[0], bestCandidate(state)];
  if (!seed || !winner || !hasWinner(state)) return { run };
  if (Object.keys(winner.components).join() !== Object.keys(today.texts).join())
    throw new Problem("input", `The task has other targets now than it had in ${journal.folder}.`);
  const isBlank = Object.values(today.texts).join("").trim() === "";
  const against = isBlank || sameText(winner.components, today.texts) ? "seed" : "today";
  const baseline = against === "seed" ? seed.components : today.texts;

  const loaded = await loadTask(task, today.withTexts(baseline), surroundings);
  const { taskRows } = loaded;
  const { randomSeed } = journal.header;
  const replayed = await paidScoring(loaded, { work: "replay", randomSeed, ...options }, (scoring) =>
    replay(scoring, {
      baseline,
      winner: winner.components,
      rows: testedRows(taskRows),
      basis: taskRows.rows.basis,
      random: seededRandom(randomSeed),
    }),
  );
  return { run, replayed: { ...replayed, against } };
}
