import type { Verdict } from "../../record/events";
import { afterKill } from "../../record/lostCalls";
import { measuredScore } from "../../record/measured";
import { leaderOf } from "../../record/scores";
import type { RunState } from "../../record/state";
import { verdictOf } from "../../record/verdict";
import { capitalized, counted } from "../../text/figures";
import { costParts, durationText, reusedCalls } from "../figures";
import { marginSentence, metricName, modelsNote, savingSentences, searchedOn } from "../goalText";
import { versionName } from "../names";
import { gainText, scaleOf, scoreText } from "../scores";
import { caveatsOf, noneWasTried, quotesNote, rowsNote, whyNoChange } from "../verdictText";

/** The three things that a user asks of a run, in order. */
export interface Answers {
  /** The user's prompt, and then the best new version if there is one. */
  scores: { figure: string; name: string }[];
  measured: string;
  trust: Answer;
  /** A staged result doesn't keep it. */
  cost?: Answer;
}

interface Answer {
  short: string;
  more: string;
}

export function answersOf(state: RunState, isLive: boolean): Answers {
  const verdict = verdictOf(state);
  const isFinished = !isLive && state.ending?.status === "finished";
  const isTested = !isLive && verdict.gain !== null;
  return {
    ...(isTested ? testedScores(state, verdict) : searchScores(state, isFinished)),
    trust: isTested || isFinished ? trustIn(state, verdict) : notYet(state),
    cost: costOf(isLive ? state : afterKill(state)),
  };
}

type Scores = Pick<Answers, "scores" | "measured">;

function testedScores(state: RunState, verdict: Verdict): Scores {
  const { gain, basis, rows, grouped, fixed, broken, leftOut, metric, saving } = verdict;
  const { move, sealedRows = 0 } = state.setup ?? {};
  const scale = scaleOf(state.setup);
  const names = ["c0", leaderOf(state)?.id ?? ""].map(
    (id, side) => `${versionName(state, id)}${move ? ` on ${side === 0 ? move.from : move.to}` : ""}`,
  );
  const tested = grouped ? `${counted(rows, "group")} of related examples` : counted(rows, "example");
  const where = {
    sealed: `on ${tested} kept aside: ${fixed} fixed, ${broken} broken`,
    inputs: `in ${counted(rows, "fresh pair")} of runs`,
    "too-few": "on the examples that the search itself used",
  }[basis];
  const untested = basis === "sealed" && !grouped ? sealedRows - rows - leftOut : 0;
  return {
    scores: (verdict.scores ?? []).map((score, side) => ({
      figure: scoreText(score, scale),
      name: names[side] ?? "",
    })),
    measured: joined(
      // Release 0.1.0 recorded only the gain.
      !verdict.scores && `${capitalized(names[1] ?? "")} against ${names[0] ?? ""}:`,
      `${gainText(gain ?? 0, scale)}${metric ? ` in ${metricName(metric)}` : ""} ${where}.`,
      untested > 0 && `The test's share of the calls did not stretch to the other ${untested}.`,
      saving && savingSentences(saving, move !== undefined),
      move ? undefined : modelsNote(state),
      quotesNote(state, "example"),
    ),
  };
}

function searchScores(state: RunState, isFinished: boolean): Scores {
  const { candidates, validationRowIds, setup } = state;
  const sides = [...new Set([candidates[0], leaderOf(state)])].flatMap((one) => (one?.admitted ? one : []));
  const scores = sides.map((one) => ({
    figure: scoreText(measuredScore(state, one), scaleOf(setup)),
    name: versionName(state, one.id),
  }));
  if (scores.length === 0) return { scores, measured: "Your prompt has no score yet." };
  const rows = counted(validationRowIds.length, "example");
  const model = searchedOn(state);
  return {
    scores,
    measured: joined(
      setup?.mode !== "single-task" && `On ${rows} that the search uses.`,
      scores.length === 1 && !isFinished && "No new version has done better so far.",
      model !== undefined && `The search ran on ${model}.`,
    ),
  };
}

function notYet(state: RunState): Answer {
  const { basis } = state.setup ?? {};
  const test = basis === "sealed" ? "a test on examples that were kept aside" : "a test on fresh runs";
  return {
    short: "Not yet.",
    more: `The search picks whatever scores best, so its own scores tend to be too high. The run ends with ${test}.`,
  };
}

function trustIn(state: RunState, verdict: Verdict): Answer {
  if (verdict.status === "no-change") return noChange(state);
  const { short, more } = findingOf(verdict);
  const scale = scaleOf(state.setup);
  const caveats =
    verdict.gain === null ? [] : [marginSentence(verdict, scale), ...caveatsOf(verdict, scale, "example")];
  return { short, more: joined(more, ...caveats, rowsNote(state, "example")) };
}

function findingOf({ status, basis, gain, obstacle, margin, rows, leftOut }: Verdict): Answer {
  const cantTell = (more: string): Answer => ({ short: "Can't tell.", more });
  if (obstacle === "failures")
    return cantTell(`${leftOut} of ${rows + leftOut} could not be scored, too many to trust the rest.`);
  if (gain === null || obstacle)
    return cantTell(
      `${obstacle === "budget" ? "The budget ran out" : "The run ended"} before the test, so any gain may be luck.`,
    );
  if (basis === "too-few")
    return cantTell("There were too few examples to keep any aside, so it may only fit these.");
  const scope = basis === "inputs" ? " on these inputs" : "";
  const unseen = basis === "sealed" ? "The search never saw those examples, and the" : "The";
  if (status === "confirmed")
    return { short: `Yes, it is better${scope}.`, more: `${unseen} gain is too large to put down to luck.` };
  if (status === "no-worse") return { short: `Yes, it is no worse${scope}.`, more: "" };
  if (status === "worse")
    return { short: `It is worse${scope}.`, more: `${unseen} loss is too large to put down to luck.` };
  if (margin !== undefined) return cantTell("");
  const lost = gain < 0 ? "It led in the search, but not in this test. " : "";
  return cantTell(`${lost}A difference of this size could be luck.`);
}

function noChange(state: RunState): Answer {
  const own = versionName(state, "c0");
  const more = noneWasTried(state)
    ? "No new version was tried."
    : state.setup?.goal === "shorter"
      ? `No shorter version kept up with ${own}.${whyNoChange(state, "scored too low")}`
      : `No version beat ${own}.${whyNoChange(state)}`;
  return { short: "There is no change to test.", more };
}

function costOf(state: RunState): Answer {
  const { usage, startedAt = 0, updatedAt = 0 } = state;
  const { amount, caveat } = costParts(usage);
  const failed = usage.failedCalls > 0 ? ` (${usage.failedCalls} failed)` : "";
  const reused = reusedCalls(state);
  return {
    short: capitalized(amount),
    more: joined(
      `${counted(usage.evaluatorCalls, "call")} to score prompts${failed} and ${usage.reflections} to rewrite them, in ${durationText((updatedAt - startedAt) / 1000)}.`,
      caveat !== undefined && `${capitalized(caveat)}.`,
      usage.unpricedCalls > 0 && `No price is known for ${counted(usage.unpricedCalls, "model call")}.`,
      reused > 0 && `${counted(reused, "model call")} reused.`,
    ),
  };
}

function joined(...sentences: (string | false | undefined)[]): string {
  return sentences.flatMap((one) => (one ? one.trim() : [])).join(" ");
}
