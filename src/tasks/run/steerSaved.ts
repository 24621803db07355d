import type { Steering } from "../../ledger/controls";
import type { SavedRun } from "../../runs/journal";

/** Leaves a hint, an edit or new limits with a run that is not going on. Returns false if its search is over. */
export async function steerSaved({ journal, state }: SavedRun, event: Steering): Promise<boolean> {
  if (state.isSearchOver || state.ending?.status === "finished" || state.setup?.comparison) return false;
  await journal.reopen();
  try {
    // At the moment when it stopped, so that the pause doesn't count as time worked.
    journal.append({ at: state.updatedAt ?? 0, event });
  } finally {
    journal.close();
  }
  return true;
}
