import { existsSync } from "node:fs";
import { Problem, problemInFile } from "../problem";
import { bestCandidate } from "../record/verdict";
import { appliedSentence } from "../reports/standingText";
import { resultSentence } from "../reports/verdictText";
import { safeHunks } from "../review/safeMixes";
import { Journal } from "../runs/journal";
import { replaceAll } from "../runs/replaceAll";
import { RunTargets } from "../tasks/run/runTargets";
import { SETTINGS_FILE, settingsWith } from "../tasks/settings/settingsText";
import { decodeText } from "../text/decode";
import { counted } from "../text/figures";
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
  const skipped: string[] = [];
  const [today, texts] = [await todayOf({ journal, state }), {}];
  for (const review of await targets.reviews(state, id, read)) {
    const conflict = review.openHunks.find(({ hunk, frozen }) => hunk.conflict && frozen === undefined);
    if (conflict) {
      const { removed, added } = conflict.change;
      const lines = `${removed.length > 0 ? "They were" : "It adds"}:\n${(removed.length > 0 ? removed : added).join("\n")}`;
      const cause = `${id} changes lines that were edited since the run, so nothing was written. Review it in the editor. ${lines}`;
      throw problemInFile(review.file, undefined, cause);
    }
    const frozen = review.openHunks.flatMap((hunk) => hunk.frozen ?? []);
    const hunks = frozen.length > 0 ? safeHunks(review) : review.openHunks;
    if (frozen.length > 0)
      skipped.push(
        `Skipped ${counted(review.openHunks.length - hunks.length, "change")} in ${review.file}, to keep these frozen lines:\n${[...new Set(frozen)].join("\n")}`,
      );
    Object.assign(texts, review.textsWith(hunks));
    if (hunks.length === 0) continue;
    const written = review.written(hunks);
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
  for (const notice of skipped) tell(notice);
  if (files.length > 0) tell(`Wrote ${id} into ${files.join(" and ")}.`);
  else tell(skipped.length > 0 ? "Nothing was written." : `The files already hold ${id}.`);
}
