import type { Look } from "../../record/comparison";
import type { RunState } from "../../record/state";
import { counted } from "../../text/figures";
import { metricName } from "../goalText";
import { gainFigure, gainText, scaleOf } from "../scores";

const MOST_NAMED = 8;
const PAIRWISE =
  "With no expected answers, a critic picked the better of each two outputs, in both orders. A score is a share of its picks.";

/** A comparison's result in plain words. @param verdict the verdict's own sentences, if it has reached one */
export function comparisonSentence(state: RunState, verdict: string | undefined): string {
  const { look, setup } = state;
  if (!look) return "No result: the comparison ended before both sides were scored.";
  const { names, confirms, isPairwise, ofModels } = setup?.comparison ?? {};
  if (look.status === "no-change")
    return `No change: there is no difference from ${names?.[0] ?? ""}, so nothing was run.`;
  const caveat = confirms
    ? "It ended before the rows kept aside were tested, so this is no confirmation."
    : `This is no confirmation, since ${ofModels ? "the prompt may have been" : "an edit can be"} made to fit these rows.`;
  const found = verdict ?? finding(state, look);
  return [
    // Nobody could guess which of two models "Better" is said of.
    ofModels && names ? found.replace(": ", () => `: for ${names[1]} against ${names[0]}, `) : found,
    verdict === undefined && look.gain !== null && caveat,
    mustPassSentence(state, look),
    look.notRun > 0 && `A limit left ${counted(look.notRun, "search row")} without a result.`,
    isPairwise && PAIRWISE,
  ]
    .filter(Boolean)
    .join(" ");
}

export function lookInShort({ setup }: RunState, { status, gain, brokenMustPass }: Look): string {
  if (brokenMustPass.length > 0) return "breaks a must-pass row";
  if (status === "no-change") return "no change";
  return status === "unclear" ? "can't tell" : `looks ${status}, ${gainText(gain ?? 0, scaleOf(setup))}`;
}

/** What a live comparison is doing. */
export function comparingText(state: RunState): string {
  const { done, planned } = progressOf(state);
  const doing = state.isSearchOver
    ? "Testing both sides afresh"
    : `Comparing with ${state.setup?.comparison?.names[0] ?? ""}`;
  return planned > 0 ? `${doing}: ${done} of ${counted(planned, "call")}` : doing;
}

export function progressOf(state: RunState): { done: number; planned: number } {
  const { validationRowIds, verdictCalls = 0, testStart, tests = [], candidates } = state;
  const looked = candidates.reduce((total, { cells }) => total + cells.size, 0);
  const planned = 2 * validationRowIds.length + (testStart ? 2 * testStart.pairs : verdictCalls);
  return { done: Math.min(planned, looked + tests.length), planned };
}

/** It is shown to be worse, on either kind of row, or it breaks a row that must pass. */
export function isShownWorse({ look, verdict }: RunState): boolean {
  return verdict?.status === "worse" || look?.status === "worse" || Boolean(look?.brokenMustPass.length);
}

function finding({ setup }: RunState, look: Look): string {
  const { status, gain, interval, confidence, rows, grouped, fixed, broken, leftOut, obstacle } = look;
  if (obstacle)
    return `Can't tell: ${leftOut} of ${rows + leftOut} rows could not be scored, which is too many to trust the rest.`;
  if (gain === null) return "Can't tell: no row was run on both sides.";
  const scale = scaleOf(setup);
  const range = interval
    ? ` (${Math.round(100 * confidence)}% interval ${gainFigure(interval[0], scale)} to ${gainFigure(interval[1], scale)})`
    : "";
  const where = grouped ? `${counted(rows, "group")} of related search rows` : counted(rows, "search row");
  const measured = `${gainText(gain, scale)}${setup?.metric ? ` in ${metricName(setup.metric)}` : ""}${range} on ${where}`;
  const first =
    fixed + broken === 0
      ? `Can't tell: both scored the same on each of ${where}.`
      : status === "unclear"
        ? `Can't tell: ${measured} could be chance.`
        : `${status === "better" ? "Better, but not confirmed" : "Worse"}: ${measured}.`;
  return `${first} ${fixed} fixed, ${broken} broken.${leftOut > 0 ? ` ${leftOut} more could not be scored.` : ""}`;
}

function mustPassSentence({ rows }: RunState, { brokenMustPass: ids }: Look): string | false {
  const places = rows
    .filter(({ id }) => ids.includes(id))
    .map(({ file = "", line = 0 }) => `${file}:${line}`);
  const named = [...places.slice(0, MOST_NAMED), ...(places.length > MOST_NAMED ? ["…"] : [])];
  return ids.length > 0 && `It breaks ${counted(ids.length, "must-pass row")} (${named.join(", ")}).`;
}
