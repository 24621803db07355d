import { mean } from "../record/arithmetic";
import { verdictOf } from "../record/verdict";
import type { Replay } from "../tasks/evaluate/replayRun";
import { counted } from "../text/figures";
import { costText } from "./figures";
import { gainFigure, gainText, scaleOf } from "./scores";

/** What `gepa replay --json` prints. It is a released interface. */
export function replayJson(replays: readonly Replay[]): object {
  return {
    runs: replays.map(({ run: { journal, state }, replayed, sameAs }) => {
      const { status, gain, interval } = verdictOf(state);
      return {
        runDir: journal.folder,
        claimed: { status, gain, interval },
        replayed: replayed ?? null,
        sameAs,
      };
    }),
    sentence: trackRecord(replays),
  };
}

export function replayText(replays: readonly Replay[]): string {
  const nameOf = (folder: string): string => folder.replace(/^.*[\\/](?=.)/, "");
  const lines = replays.map(({ run: { journal, state }, replayed, sameAs }) => {
    const name = nameOf(journal.folder);
    if (sameAs !== undefined) return `${name}\n  It has the same winner as ${nameOf(sameAs)}.`;
    if (!replayed) return `${name}\n  It had no winner.`;
    const [{ status, gain }, scale] = [verdictOf(state), scaleOf(state.setup)];
    const range = replayed.interval
      ? ` (90% interval ${replayed.interval.map((end) => gainFigure(end, scale)).join(" to ")})`
      : "";
    const shown = (one: number | null): string => (one === null ? "nothing measured" : gainText(one, scale));
    const against =
      replayed.against === "today" ? "today's text" : "its seed, since today's text holds this winner";
    return [
      name,
      `  Claimed:  ${shown(gain)}, ${status}`,
      `  Replayed: ${shown(replayed.gain)}${range} on ${counted(replayed.rows, "row")}, against ${against}${replayed.wasCutShort ? ". The limit cut it short" : ""}`,
      `  Used ${counted(replayed.usage.evaluatorCalls, "evaluator call")}, ${costText(replayed.usage)}`,
    ].join("\n");
  });
  return [...lines, trackRecord(replays)].join("\n\n");
}

function trackRecord(replays: readonly Replay[]): string {
  const gains = replays.flatMap(({ run: { state }, replayed, sameAs }) =>
    sameAs === undefined && typeof replayed?.gain === "number"
      ? { claimed: verdictOf(state).gain ?? 0, replayed: replayed.gain, state }
      : [],
  );
  if (gains.length === 0) return "No winner was replayed.";
  const ahead = gains.filter(({ replayed }) => replayed > 0).length;
  const means = (["claimed", "replayed"] as const).map((side) =>
    gainText(mean(gains.map((one) => one[side])), "percent"),
  );
  const average = gains.every(({ state }) => scaleOf(state.setup) === "percent")
    ? ` On average they claimed ${means[0] ?? ""}, and replayed ${means[1] ?? ""}.`
    : "";
  return `${ahead} of ${counted(gains.length, "winner")} came out ahead again.${average} A replay confirms nothing.`;
}
