import { rowScores } from "../record/measured";
import type { RunState } from "../record/state";

const AT_ONCE = 100;

/** Works out a loaded run's scores a few at a time, so that its first view doesn't hold up the editor. */
export async function warmUp(state: RunState): Promise<void> {
  for (const [count, { id }] of state.candidates.filter(({ admitted }) => admitted).entries()) {
    if (count % AT_ONCE === AT_ONCE - 1) await new Promise(setImmediate);
    rowScores(state, id);
  }
}
