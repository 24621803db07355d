import type { Today } from "../reports/standingText";
import type { SavedRun } from "../runs/journal";
import { isLocked } from "../runs/lock";
import { standingOf } from "../tasks/run/standing";
import { decodeText } from "../text/decode";
import { readSettingsFiles } from "./settingsFiles";
import { readTargetFile } from "./textFiles";

/** How a saved run stands in this folder. */
export async function todayOf(run: SavedRun): Promise<Today> {
  if (!run.journal.header.staged) return { isLive: isLocked(run.journal.folder) };
  const read = async (file: string): Promise<string> => decodeText(await readTargetFile(file));
  const settings = await readSettingsFiles(process.cwd(), process.env);
  return { isLive: false, standing: await standingOf(run, settings, process.cwd(), read) };
}
