import type { RunState } from "../../record/state";
import type { RunHeader } from "../../runs/header";
import { counted } from "../../text/figures";
import { comparisonUsageText } from "../compare/comparisonResult";
import { isShownWorse, progressOf } from "../compare/lookText";
import { sideBySide } from "../sideBySide";
import { sliceWarnings } from "../slices";
import type { Action } from "./runActions";
import type { Presence, SummaryView } from "./summaryView";

/** The top of the panel for a comparison. @param asRun what it would be for a run */
export function comparisonSummary(
  header: RunHeader,
  state: RunState,
  presence: Presence,
  asRun: SummaryView,
): SummaryView {
  const { setup, ending } = state;
  const [other = "", now = ""] = setup?.comparison?.names ?? [];
  const isLive = presence !== "ended";
  const isFinished = ending?.status === "finished";
  const { done, planned } = progressOf(state);
  return {
    ...asRun,
    subtitle: `${now} against ${other}`,
    tone: !isLive && isFinished && isShownWorse(state) ? "worse" : asRun.tone,
    sides: isLive ? undefined : sideBySide(state),
    next: isLive || isFinished ? undefined : "Go on makes only the calls that are missing.",
    review: undefined,
    actions:
      presence === "elsewhere" ? [] : isLive ? [{ action: "stop", label: "Stop" }] : actionsAfter(state),
    budget: isLive
      ? { share: done / (planned || 1), left: `Used: ${comparisonUsageText(state)}` }
      : undefined,
    notes: [
      presence === "elsewhere" && "It runs in a terminal or another window.",
      !isLive && `Used: ${comparisonUsageText(state)}.`,
      header.comparison?.model === undefined &&
        header.taskModel !== undefined &&
        `Model: ${header.taskModel}.`,
      Boolean(setup?.sealedRows) && `Kept aside: ${counted(setup?.sealedRows ?? 0, "row")}.`,
    ].filter((note) => note !== false),
    warnings: [...state.warnings, ...(isLive ? [] : sliceWarnings(state))],
  };
}

function actionsAfter({ ending, look, setup }: RunState): Action[] {
  if (ending?.status !== "finished") return [{ action: "resume", label: "Go on", isMain: true }];
  const mayConfirm =
    setup?.basis !== "too-few" && !setup?.comparison?.confirms && look?.status !== "no-change";
  return [
    { action: "compareAgain", label: "Compare again", isMain: true },
    ...(mayConfirm ? [{ action: "confirmComparison", label: "Confirm…" } as const] : []),
    { action: "exportRun", label: "Export…" },
  ];
}
