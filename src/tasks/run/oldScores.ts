import { SCORERS_VERSION } from "../../evaluators/scorer";
import { withoutReasoning } from "../../models/reasoning";
import type { Outcome } from "../../record/events";
import { NO_ROW, type Row } from "../../record/row";
import type { Journal } from "../../runs/journal";
import type { TaskEvaluator } from "../build/taskEvaluator";

/** Whether a task model's saved outputs hold reasoning, which was then scored as part of the answer. */
export async function scoredReasoning(journal: Journal): Promise<boolean> {
  let found = false;
  await journal.replay(({ event }) => {
    const text = "outcome" in event ? event.outcome.output : undefined;
    found ||= text !== undefined && withoutReasoning({ text, cutOff: false }).text !== text;
  });
  return found;
}

/** Whether today's rules are known to give every score that a run saved under earlier ones. It spends nothing. */
export async function oldScoresStand(journal: Journal, built: TaskEvaluator): Promise<boolean> {
  if (journal.header.conditions.scorers?.split(" ")[0] !== SCORERS_VERSION) return false;
  const rows = new Map<string, Row>();
  const saved: [Row, Outcome][] = [];
  await journal.replay(({ event }) => {
    if (event.type === "rowUsed") rows.set(event.row.id, event.row);
    if (event.type === "evaluated") saved.push([rows.get(event.rowId) ?? NO_ROW, event.outcome]);
    if (event.type === "tested") saved.push([event.row, event.outcome]);
  });
  for (const [row, outcome] of saved)
    if (outcome.status === "scored" && !(await built.combined.stillGives(row, outcome))) return false;
  return true;
}
