import { existsSync } from "node:fs";
import { Problem, problemInFile } from "../problem";
import { bestCandidate } from "../record/verdict";
import { appliedSentence } from "../reports/standingText";
import { resultSentence } from "../reports/verdictText";
import { Journal } from "../runs/journal";
import { replaceAll } from "../runs/replaceAll";
import { RunTargets } from "../tasks/run/runTargets";
import { SETTINGS_FILE, settingsWith } from "../tasks/settings/settingsText";
import { decodeText } from "../text/decode";
import { stopSignal } from "./openTask";
import { bytesWith } from "./savedBytes";
import { readSettingsFiles } from "./settingsFiles";
import { tell } from "./terminal";
import { readTargetFile } from "./textFiles";
import { todayOf } from "./today";

/** `gepa apply`: writes a candidate into every one of its files, or into none. */
export async function applyCommand(runFolder: string, flags: { candidate?: string }): Promise<void> {
  const { journal, state } = await Journal.load(runFolder);
  const best = bestCandidate(state);
  if (!best) throw new Problem("input", "This run has no candidate.");
  const id = flags.candidate ?? best.id;
  if (flags.candidate === undefined && best.parents.length === 0 && !state.setup?.drafted.length) {
    tell(`${resultSentence(state)}\nThe best text is the seed, so nothing was written.`);
    return;
  }

  const before = new Map<string, Buffer>();
  const read = async (file: string): Promise<string> => {
    const bytes = await readTargetFile(file);
    before.set(file, bytes);
    return decodeText(bytes);
  };
  const targets = new RunTargets(
    journal.header,
    await readSettingsFiles(process.cwd(), process.env),
    process.cwd(),
  );
  const after = new Map<string, string>();
  const moved = [];
  const [today, texts] = [await todayOf({ journal, state }), {}];
  for (const review of await targets.reviews(state, id, read)) {
    const conflict = review.openHunks.find(({ hunk }) => hunk.conflict);
    if (conflict) {
      const lines = conflict.change.removed.join("\n");
      const cause = `${id} changes lines that were edited since the run, so nothing was written. Review it in the editor. They were:\n${lines}`;
      throw problemInFile(review.file, undefined, cause);
    }
    Object.assign(texts, review.textsWith(review.openHunks));
    if (review.openHunks.length === 0) continue;
    const written = review.written(review.openHunks);
    after.set(review.file, written.source);
    moved.push(...targets.follow(written.targets));
  }
  const files = [...after.keys()];
  if (moved.length > 0 && existsSync(SETTINGS_FILE))
    after.set(SETTINGS_FILE, settingsWith(after.get(SETTINGS_FILE) ?? (await read(SETTINGS_FILE)), moved));

  // From here on, Ctrl+C waits for the last file.
  stopSignal();
  replaceAll(
    process.cwd(),
    [...before].flatMap(([file, bytes]) => {
      const text = after.get(file);
      return text === undefined ? [] : { file, before: bytes, after: bytesWith(file, bytes, text) };
    }),
  );
  tell(appliedSentence(state, id, texts, today));
  tell(files.length > 0 ? `Wrote ${id} into ${files.join(" and ")}.` : `The files already hold ${id}.`);
}
