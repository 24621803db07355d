import type { RunEvent } from "../record/events";
import type { RunState } from "../record/state";
import { bestCandidate, isShown, verdictOf } from "../record/verdict";
import type { RunHeader } from "./header";
import { Journal } from "./journal";
import { makeDataFolder, stagedFolder } from "./runFolders";

/** A result that fresh calls have confirmed, or that leads where the rows are too few for anything to be. */
export function isFitToStage(state: RunState): boolean {
  const verdict = verdictOf(state);
  if (state.ending?.status !== "finished" || bestCandidate(state) === state.candidates[0]) return false;
  return isShown(verdict) || (verdict.basis === "too-few" && (verdict.gain ?? 0) > 0);
}

/**
 * Saves a result for review, in place of its task's earlier one, and returns its folder. Null if a later one is there.
 * It is a journal of the seed, the finalist and the verdict. It holds no row but those in the
 * finalist, and so no reflection's reason, which may quote one.
 */
export async function stage(workspace: string, header: RunHeader, state: RunState): Promise<string | null> {
  const {
    setup,
    candidates: [seed],
    updatedAt: at = 0,
    ending,
  } = state;
  const best = bestCandidate(state);
  if (!setup || !seed || !best || !ending) throw new Error("This run has no result to stage.");
  const folder = stagedFolder(
    workspace,
    header.task ??
      Object.values(header.targets)
        .map(({ file, name = "" }) => `${file} ${name}`)
        .join(" "),
  );
  const earlier = await Journal.load(folder).catch(() => undefined);
  if ((earlier?.state.updatedAt ?? 0) > at) return null;

  const events: RunEvent[] = [
    { type: "started", setup },
    ...[seed, best].flatMap(({ id, components, quotes }): RunEvent[] => {
      const descent =
        id === seed.id
          ? { parents: [], origin: "seed" as const }
          : { parents: [seed.id], origin: "reflection" as const };
      return [
        { type: "proposed", iteration: 0, candidate: { id, components, quotes, ...descent } },
        { type: "admitted", candidateId: id },
      ];
    }),
    { type: "led", candidateId: best.id },
    { type: "judged", verdict: verdictOf(state) },
    { type: "ended", ending },
  ];

  makeDataFolder(workspace);
  Journal.replace(
    folder,
    { ...header, staged: true },
    events.map((event) => ({ at, event })),
  );
  return folder;
}
