import { isDeepStrictEqual } from "node:util";
import type { Conditions } from "../record/conditions";
import { isTestOpen } from "../record/lostCalls";
import type { OtherWork } from "./header";
import { Journal, type SavedRun } from "./journal";
import { isLocked } from "./lock";
import { workFolders } from "./runFolders";

/** Each is read whole, so older ones are not looked at. */
const MOST_READ = 10;

/** The latest work of this kind under these conditions, if it was cut short. */
export async function unfinishedWork(
  workspace: string,
  work: OtherWork,
  conditions: Conditions,
): Promise<SavedRun | undefined> {
  let latest: SavedRun | undefined;
  for (const folder of (await workFolders(workspace, work)).slice(0, MOST_READ)) {
    // A damaged one holds nothing that could be gone on with.
    const saved = await Journal.loadAny(folder).catch(() => undefined);
    if (!saved || !isDeepStrictEqual(saved.journal.header.conditions, conditions)) continue;
    if (!latest || (saved.state.updatedAt ?? 0) > (latest.state.updatedAt ?? 0)) latest = saved;
  }
  const isOpen = latest && (latest.state.ending?.status !== "finished" || isTestOpen(latest.state));
  return latest && isOpen && !isLocked(latest.journal.folder) ? latest : undefined;
}
