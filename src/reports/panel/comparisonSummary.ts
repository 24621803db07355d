import type { RunState } from "../../record/state";
import type { RunHeader } from "../../runs/header";
import { counted } from "../../text/figures";
import { comparisonUsageText } from "../compare/comparisonResult";
import { isShownWorse, progressOf } from "../compare/lookText";
import { gainFigure, scaleOf } from "../scores";
import { sideBySide } from "../sideBySide";
import { sliceWarnings } from "../slices";
import { percentage } from "../verdictText";
import type { Action } from "./runActions";
import type { GainView, Presence, SummaryView } from "./summaryView";

/** The top of the panel for a comparison. @param asRun what it would be for a run */
export function comparisonSummary(
  header: RunHeader,
  state: RunState,
  presence: Presence,
  asRun: SummaryView,
): SummaryView {
  const { setup, look, verdict, ending } = state;
  const [other = "", now = ""] = setup?.comparison?.names ?? [];
  const isLive = presence !== "ended";
  const isFinished = ending?.status === "finished";
  const { done, planned } = progressOf(state);
  const counts = look?.gain === null || verdict ? undefined : look;
  return {
    ...asRun,
    subtitle: `${now} against ${other}`,
    tone: !isLive && isFinished && isShownWorse(state) ? "worse" : asRun.tone,
    gain: isLive ? undefined : verdict ? asRun.gain : lookGain(state),
    facts: [
      ...(counts && !isLive
        ? [
            { figure: String(counts.fixed), name: "fixed" },
            { figure: String(counts.broken), name: "broken" },
          ]
        : []),
      ...asRun.facts,
    ],
    sides: isLive ? undefined : sideBySide(state),
    next: isLive || isFinished ? undefined : "Go on makes only the calls that are missing.",
    review: undefined,
    actions:
      presence === "elsewhere" ? [] : isLive ? [{ action: "stop", label: "Stop" }] : actionsAfter(state),
    budget: isLive ? { share: done / (planned || 1), left: "", used: comparisonUsageText(state) } : undefined,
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

function lookGain({ look, setup }: RunState): GainView | undefined {
  if (!look?.interval || look.gain === null || look.obstacle || look.fixed + look.broken === 0)
    return undefined;
  const { gain, interval, confidence } = look;
  const figure = (value: number): string => gainFigure(value, scaleOf(setup));
  const labels = { low: figure(interval[0]), high: figure(interval[1]), gain: figure(gain) };
  return { gain, interval, labels: { ...labels, interval: `${percentage(confidence)} interval` } };
}
