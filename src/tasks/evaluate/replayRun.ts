import { testedRows } from "../../engine/optimize";
import { seededRandom } from "../../engine/random";
import { replay, type Replayed } from "../../engine/replay";
import { Problem } from "../../problem";
import type { Limits } from "../../record/events";
import { bestCandidate, hasWinner } from "../../record/verdict";
import { isTakenUp } from "../../review/takenUp";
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
  /** The folder of an earlier one with the same winner, whose replay this is. */
  sameAs?: string;
}

/** Scores a run's winner against today's text, or against the run's seed where today's text has taken that winner up. */
export async function replayRun(
  run: SavedRun,
  task: Task,
  today: Seed,
  surroundings: Surroundings,
  { earlier, ...options }: { signal: AbortSignal; limits?: Limits; earlier: readonly Replay[] },
): Promise<Replay> {
  const { state, journal } = run;
  const [seed, winner] = [state.candidates[0], bestCandidate(state)];
  if (!seed || !winner || !hasWinner(state)) return { run };
  const same = earlier.find((one) => one.replayed && winnerKeyOf(one.run) === winnerKeyOf(run));
  if (same) return { run, replayed: same.replayed, sameAs: same.run.journal.folder };
  if (Object.keys(winner.components).join() !== Object.keys(today.texts).join())
    throw new Problem("input", `The task has other targets now than it had in ${journal.folder}.`);
  const isBlank = Object.values(today.texts).join("").trim() === "";
  const against = isBlank || isTakenUp(state, winner.components, today.texts) ? "seed" : "today";
  const baseline = against === "seed" ? seed.components : today.texts;

  const loaded = await loadTask(task, today.withTexts(baseline), surroundings);
  const { taskRows } = loaded;
  const { randomSeed } = journal.header;
  const replayed = await paidScoring(
    loaded,
    { work: "replay", randomSeed, ran: testedRows(taskRows), ...options },
    (scoring) =>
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

/** The same for a staged result and its run, and for runs that came to one winner under the same conditions. */
function winnerKeyOf({ journal: { header }, state }: SavedRun): string {
  return JSON.stringify([header.task, header.targets, header.conditions, bestCandidate(state)?.components]);
}
