import type { RunState } from "../engine/state";

export interface Action {
  action: "stop" | "pause" | "resume" | "addBudget" | "hint" | "tryMyEdit";
  label: string;
}

/** The buttons that a run's state calls for. */
export function actionsFor({ ending, isSearchOver, candidates }: RunState, isLive: boolean): Action[] {
  if (candidates[1]?.origin === "mix") return isLive ? [{ action: "stop", label: "Stop" }] : [];
  if (!isLive) {
    if (ending?.status !== "finished") return [{ action: "resume", label: "Resume" }];
    return ["budget", "iterations", "time"].includes(ending.stopReason)
      ? [{ action: "resume", label: "Go on with more budget…" }]
      : [];
  }
  const steering: Action[] = [
    { action: "hint", label: "Hint…" },
    { action: "tryMyEdit", label: "Try my edit" },
    { action: "addBudget", label: "Add budget…" },
  ];
  return [
    { action: "pause", label: "Pause" },
    { action: "stop", label: "Stop" },
    ...(isSearchOver ? [] : steering),
  ];
}
