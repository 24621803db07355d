import { ties } from "../record/arithmetic";
import type { Verdict } from "../record/events";
import { leaderOf } from "../record/scores";
import { type RunState, type ScoredCandidate, wasRefused } from "../record/state";
import { SEALED_SHARE, verdictOf } from "../record/verdict";
import { counted } from "../text/figures";
import { comparisonSentence, lookInShort } from "./compare/lookText";
import { endsText, marginSentence, metricName, modelsNote, savingSentences } from "./goalText";
import { candidateScoreText, gainText, scaleOf, type Scale } from "./scores";

/** Past this, more rows are not advice that anyone could take. */
const MOST_ROWS_WORTH_ASKING = 2000;

/** A run's result in plain words. The editor and the terminal both end with it. */
export function resultSentence(state: RunState): string {
  const [seed, second] = state.candidates;
  if (state.ending?.status === "failed") return `Failed: ${state.ending.error ?? ""}`;
  if (state.ending?.stopReason === "outage") return `Paused: ${state.ending.error ?? ""}`;
  if (state.setup?.comparison)
    return comparisonSentence(
      state,
      state.verdict && verdictText(state.verdict, scaleOf(state.setup)) + rowsNote(state),
    );
  if (!seed?.admitted) return "No result: the run ended before the seed was scored.";
  if (second?.origin === "mix")
    return `This mix scored ${candidateScoreText(state, second)}, and the seed ${candidateScoreText(state, seed)}. The search saw these inputs, so that confirms nothing.`;
  const verdict = verdictOf(state);
  if (verdict.status !== "no-change")
    return (
      verdictText(verdict, scaleOf(state.setup), state.setup?.move !== undefined) +
      (verdict.gain === null ? "" : searchNote(state, verdict) + modelsNote(state)) +
      rowsNote(state) +
      quotesNote(state)
    );
  const score = candidateScoreText(state, seed);
  const isDrafted = Boolean(state.setup?.drafted.length);
  if (noneWasTried(state))
    return isDrafted
      ? `Drafted: the first draft scored ${score}. No proposal was tried.`
      : `No change: no proposal was tried. The seed scored ${score}.`;
  if (state.setup?.goal === "shorter")
    return `No change: no shorter text kept up with the seed, which scored ${score}.${whyNoChange(state, "scored too low")}`;
  return isDrafted
    ? `Drafted: the first draft scored ${score}, and no candidate beat it.`
    : `No change: no candidate beat the seed, which scored ${score}.${whyNoChange(state)}`;
}

/** The run ended, with something left to mend, before it had anything to set against the seed. */
export function noneWasTried(state: RunState): boolean {
  return (
    triedIn(state).length === 0 &&
    !state.iterations.some(wasRefused) &&
    state.ending?.stopReason !== "perfect"
  );
}

function triedIn({ candidates }: RunState): ScoredCandidate[] {
  return candidates.slice(1).filter(({ origin, cells }) => origin !== "trial" && cells.size > 0);
}

/** In a move, the search never ran the side that the verdict measures against. */
function searchNote({ setup }: RunState, { searchGain }: Verdict): string {
  return setup?.move ? "" : ` The search showed ${gainText(searchGain, scaleOf(setup))}.`;
}

/** The terminal speaks of rows, and the panel of examples. */
type Noun = "row" | "example";

export function quotesNote(state: RunState, noun: Noun = "row"): string {
  const { length = 0 } = leaderOf(state)?.quotes ?? {};
  return length > 0 ? ` The new text holds ${length} of your ${noun}s.` : "";
}

/** What became of the proposals, as far as the run can tell. It quotes none, since they may hold rows. */
export function whyNoChange(state: RunState, fault = "scored no better"): string {
  const { iterations, ending } = state;
  if (ending?.status !== "finished") return "";
  const tried = triedIn(state);
  const unusable = iterations.filter(wasRefused).length;
  if (tried.length + unusable === 0) return " It left nothing to mend.";
  const barred = iterations.filter(({ reason }) => reason?.includes(" is barred: ")).length;
  const parts = [
    tried.length > barred && `${tried.length - barred} ${fault}`,
    barred > 0 && `${barred} broke a must-pass row`,
    unusable > 0 && `${unusable} could not be used`,
  ];
  return ` Of the proposals, ${new Intl.ListFormat("en").format(parts.filter((part) => part !== false))}.`;
}

export function rowsNote({ setup, validationRowIds }: RunState, noun: Noun = "row"): string {
  const written = setup?.modelWrittenRows ?? 0;
  const all = written >= (setup?.basis === "sealed" ? setup.sealedRows : validationRowIds.length);
  return written > 0
    ? ` A model wrote ${all ? "these" : `${written} of these`} ${noun}s, so real inputs may differ.`
    : "";
}

/** In a few words. A gain is given only if it was confirmed. */
export function resultInShort(state: RunState): string {
  const { ending } = state;
  if (!ending || ending.stopReason === "interrupted") return "interrupted";
  if (ending.status !== "finished")
    return ["paused", "outage"].includes(ending.stopReason) ? "paused" : ending.status;
  if (ending.stopReason === "scored") return "mix scored";
  if (state.look && (!state.verdict || state.look.brokenMustPass.length > 0))
    return lookInShort(state, state.look);
  const { status, gain } = verdictOf(state);
  return status === "confirmed"
    ? `confirmed, ${gainText(gain ?? 0, scaleOf(state.setup))}`
    : status.replace("-", " ");
}

export function verdictText(verdict: Verdict, scale: Scale, isMove = false): string {
  const { gain, basis, obstacle, fixed, broken, searchGain } = verdict;
  if (gain === null && obstacle !== "failures") {
    const cause =
      obstacle === "budget"
        ? "the budget left too little to test the finalist"
        : "the run ended before the finalist was tested";
    return `Can't tell: ${cause}. The search showed ${gainText(searchGain, scale)}, which may be luck.`;
  }
  const sentences = [
    finding(verdict, scale),
    marginSentence(verdict, scale),
    verdict.saving && savingSentences(verdict.saving, isMove),
    basis === "sealed" && `${fixed} fixed, ${broken} broken.`,
    ...caveatsOf(verdict, scale, "row"),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** What limits a verdict, and what would settle it. */
export function caveatsOf(verdict: Verdict, scale: Scale, noun: Noun): (string | false | undefined)[] {
  const { obstacle, leftOut, attempt, confidence, uses = 0, repeated } = verdict;
  return [
    rareLosses(verdict, scale, noun),
    advice(verdict, scale, noun),
    leftOut > 0 && !obstacle && `${leftOut} more could not be scored.`,
    attempt > 1 &&
      `This is try ${attempt} on these ${noun}s, so it was tested at ${percentage((1 - confidence) / 2)} and not 5%.`,
    uses > attempt && `These ${noun}s have been used for ${uses} tests in all.`,
    repeated && "An earlier run tested this same text, and its verdict stands.",
  ];
}

function finding(
  { status, basis, gain, interval, confidence, rows, grouped, leftOut, obstacle, metric, margin }: Verdict,
  scale: Scale,
): string {
  if (gain === null || obstacle)
    return `Can't tell: ${leftOut} of ${rows + leftOut} ${basis === "sealed" ? "sealed rows" : "pairs of runs"} could not be scored, which is too many to trust the rest.`;
  const range =
    interval && ` (${percentage(confidence)} interval ${endsText(interval, scale, margin).join(" to ")})`;
  const where =
    basis === "sealed"
      ? `on ${grouped ? `${counted(rows, "group")} of related rows` : counted(rows, "row")} the search never saw`
      : `in ${counted(rows, "fresh pair")} of runs`;
  const measured = `${gainText(gain, scale)}${metric ? ` in ${metricName(metric)}` : ""}${range ?? ""} ${where}`;
  if (basis === "too-few")
    return `Can't tell: there are too few rows to seal any. On the search's own rows it gained ${measured}.`;
  const scope = basis === "inputs" ? ", on these inputs only" : "";
  if (status === "unconfirmed")
    return `Can't tell${scope}: ${measured}${margin === undefined ? " could be chance" : ""}.`;
  return `${status === "confirmed" ? "Better" : status === "no-worse" ? "No worse" : "Worse"}${scope}: ${measured}.`;
}

/**
 * On a graded scale, many small gains can pass the test while a rare large loss that the rows missed cancels them.
 * Rows miss what happens to at most three in their number (the rule of three), and that can't cancel a larger gain.
 */
function rareLosses(verdict: Verdict, scale: Scale, noun: Noun): string | undefined {
  const { status, basis, gain, rows, fixed, broken, margin, metric } = verdict;
  // The interval of a margin or a metric already allows for them.
  if ((margin ?? metric) !== undefined) return undefined;
  if (status !== "confirmed" || basis !== "sealed" || gain === null) return undefined;
  const passesOrFails = ties(gain * rows, fixed - broken);
  if (passesOrFails || (scale === "percent" && gain > 3 / rows)) return undefined;
  return `That shows a gain on typical ${noun}s, and not that it would outweigh a large loss on one ${noun} in ${Math.ceil(rows / 3)}, which could have been missed.`;
}

function advice(verdict: Verdict, scale: Scale, noun: Noun): string | undefined {
  const { rowsToSettle, gainToSettle, untestedRows, basis, grouped } = verdict;
  if (rowsToSettle === undefined) return undefined;
  const unit = grouped ? "group" : noun;
  if (untestedRows !== undefined)
    return `A larger budget would test it on up to ${counted(untestedRows, `more ${unit}`)}.`;
  if (rowsToSettle > MOST_ROWS_WORTH_ASKING)
    return `A ${verdict.margin === undefined ? "gain" : "margin"} this small would take thousands more to settle.`;
  const more =
    basis === "sealed"
      ? counted(roughly(rowsToSettle / SEALED_SHARE), `new ${unit}`)
      : counted(roughly(rowsToSettle), "more pair");
  if (verdict.margin !== undefined) return `If it is truly as good, about ${more} would show that.`;
  const what =
    gainToSettle === undefined ? "settle it" : `show a true gain of ${gainText(gainToSettle, scale)}`;
  return `About ${more} would ${what}.`;
}

function roughly(count: number): number {
  const step = count < 10 ? 1 : count < 200 ? 10 : 100;
  return Math.ceil(count / step) * step;
}

export function percentage(share: number): string {
  return `${Number((100 * share).toPrecision(share > 0.999 ? 5 : 3))}%`;
}
