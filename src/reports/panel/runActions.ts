import { isMix, type RunState } from "../../record/state";
import { bestCandidate, favoursSeed, hasWinner, isShown, verdictOf } from "../../record/verdict";
import type { RunHeader } from "../../runs/header";
import { noneWasTried } from "../verdictText";

export interface Action {
  action:
    | "stop"
    | "pause"
    | "resume"
    | "addBudget"
    | "hint"
    | "tryMyEdit"
    | "addRows"
    | "switchModel"
    | "compareAgain"
    | "confirmComparison"
    | "exportRun";
  label: string;
  tooltip?: string;
  isMain?: boolean;
}

/** The buttons that a run's state calls for. */
export function actionsFor(state: RunState, isLive: boolean): Action[] {
  const { ending, isSearchOver, setup, verdict, weakness, rows } = state;
  if (isMix(state)) return isLive ? [{ action: "stop", label: "Stop" }] : [];
  const steering: Action[] = isSearchOver
    ? []
    : [
        { action: "hint", label: "Hint…", tooltip: "Give advice to the model that writes new versions" },
        {
          action: "tryMyEdit",
          label: "Try my edit",
          tooltip: "Edit the prompt in its file, and then enter it in this run",
        },
        { action: "addBudget", label: "Add budget…" },
      ];
  if (!isLive) {
    if (ending?.status !== "finished")
      return [{ action: "resume", label: "Resume", isMain: true }, ...steering];
    const actions: Action[] = [];
    if (setup?.move && isShown(verdict))
      actions.push({ action: "switchModel", label: `Switch to ${setup.move.to}` });
    if (["budget", "iterations", "time"].includes(ending.stopReason))
      actions.push({ action: "resume", label: "Go on with more budget…" });
    return actions;
  }
  const lacksRows = !isSearchOver && weakness?.lacks === "rows" && rows[0]?.file !== undefined;
  return [
    { action: "pause", label: "Pause" },
    { action: "stop", label: "Stop" },
    ...steering,
    ...(lacksRows ? [{ action: "addRows", label: "Stop and add examples" } as const] : []),
  ];
}

/** What to do about a run that is no longer going on. */
export function nextStep({ staged }: RunHeader, state: RunState): string | undefined {
  const { ending, candidates, setup } = state;
  if (staged || isMix(state)) return undefined;
  if (ending?.error !== undefined) return "Mend the cause, then resume. Nothing that was paid for is lost.";
  if (ending?.status !== "finished")
    return "Resume to go on where it left off. Nothing that was paid for is lost.";
  const verdict = verdictOf(state);
  const { status, obstacle, untestedRows, margin } = verdict;
  if (isShown(verdict)) return adviceOnShown(state);
  if (obstacle === "budget") return "Go on with more budget to test the best version.";
  if (obstacle) return "Find out why the evaluations failed, then optimize again.";
  if (status === "unconfirmed" && untestedRows) return "Go on with more budget to test it on more examples.";
  if (setup?.move && favoursSeed(verdict)) return `Stay on ${setup.move.from}, with the text that you have.`;
  if (margin !== undefined && !favoursSeed(verdict))
    return "Add examples, or take it only if you could bear the loss at the low end of the interval.";
  if (status !== "no-change")
    return bestCandidate(state) === candidates[0]
      ? "Keep your prompt."
      : "Accept only the changes that you would have made yourself.";
  if (setup?.goal === "shorter" && !noneWasTried(state))
    return "A wider margin would allow a cut that loses a little.";
  if (setup?.drafted.length) return "Review the draft.";
  if (noneWasTried(state))
    return ending.stopReason === "score"
      ? "Raise the target score."
      : "Go on with more budget to try a proposal.";
  return ending.stopReason === "perfect"
    ? "Add examples that your prompt gets wrong, then optimize again."
    : "Iterations tells why each proposal failed. A stronger reflection model or more budget may help.";
}

/** A confirmed gain needs none. */
function adviceOnShown(state: RunState): string | undefined {
  if (state.setup?.move && hasWinner(state))
    return "Accept the changes before you switch: the new model was tested with them.";
  return state.setup?.goal === "shorter" && hasWinner(state)
    ? "Read what was cut before you accept it: your examples can't vouch for a rule that none of them tests."
    : undefined;
}
