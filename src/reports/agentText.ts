import type { RunState } from "../record/state";
import type { RunHeader } from "../runs/header";
import { markdownReport } from "./markdown";
import { activityText, budgetPercent, usageText } from "./summary";

/** A run for a chat agent to read. */
export function resultForAgent(header: RunHeader, state: RunState, isLive: boolean): string {
  if (isLive)
    return `The run is still going on. ${activityText(state)}. It has used ${budgetPercent(state)} of its budget: ${usageText(state)}. There is no verdict yet.`;
  // An agent may see search rows, and so gets a diff that holds some.
  const rows = { sentence: "", total: 0, rows: [] };
  return `${markdownReport(header, state, {}, rows)}\nNothing has been applied. Only a confirmed result is evidence of a gain, and "no worse" only rules out a loss of its margin. Leave the edit to the user, who accepts it with Review changes in the GEPA panel.`;
}
