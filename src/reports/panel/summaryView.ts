import { afterKill } from "../../record/lostCalls";
import { leaderOf } from "../../record/scores";
import { isMix, type RunState } from "../../record/state";
import { bestCandidate, isShown } from "../../record/verdict";
import type { RunHeader } from "../../runs/header";
import { labelOf } from "../../targets/target";
import type { Standing } from "../../tasks/run/standing";
import { counted } from "../../text/figures";
import type { SideBySide } from "../sideBySide";
import { sliceWarnings } from "../slices";
import { todaySentence } from "../standingText";
import { activityText, stopSentence, usageText } from "../summary";
import { testFaults } from "../testFaults";
import { answersOf, type Answers } from "./answers";
import { budgetView, type BudgetView } from "./budgetView";
import { canReview } from "./candidateViews";
import { gainView, type GainView } from "./gainView";
import { actionsFor, nextStep, type Action } from "./runActions";

/** Whether a run is going on, and where. Only one that runs in this window can be steered. */
export type Presence = "here" | "elsewhere" | "ended";

/** The top of the panel: what came of the run, or what it is doing. */
export interface SummaryView {
  title: string;
  subtitle: string;
  tone: "live" | "confirmed" | "worse" | "failed" | "open";
  /** What it is doing or why it stopped, or a result that the answers can't give. Its first sentence, then the rest. */
  headline: string;
  explanation: string;
  answers?: Answers;
  gain?: GainView;
  sides?: SideBySide;
  next?: string;
  /** What the main button reviews. It is not advised where the fresh calls favoured the seed. */
  review?: { candidateId: string; isAdvised: boolean };
  actions: Action[];
  budget?: BudgetView;
  notes: string[];
  canReveal: boolean;
  warnings: string[];
}

const STANDINGS = { waiting: " Nothing has been applied.", accepted: " It has been accepted.", stale: "" };

export function summaryView(
  header: RunHeader,
  state: RunState,
  presence: Presence,
  standing?: Standing,
): SummaryView {
  const isLive = presence !== "ended";
  const isStale = standing?.status === "stale";
  const { ending, setup, tests = [] } = state;
  const verdict = isStale ? undefined : state.verdict;
  const [only, second] = Object.values(header.targets);
  const leader = leaderOf(state);
  const status = isShown(verdict) ? "confirmed" : verdict?.status === "worse" ? "worse" : "open";
  const isTested = typeof verdict?.gain === "number" && verdict.basis !== "too-few";
  const isSearch = !isStale && !setup?.comparison && !isMix(state);
  const answers = isSearch ? answersOf(state, isLive) : undefined;
  const result = isSearch && ending?.error === undefined ? "" : todaySentence(state, { standing });
  const text = isLive ? activityText(state) : `${cutShort(state) ?? ""} ${result}`.trim();
  const [headline = text] = /^.*?(?:\.(?= )|$)/m.exec(text) ?? [];
  return {
    title: only && !second ? labelOf(only) : (header.task ?? only?.file ?? "Run"),
    subtitle: [...new Set([modelsOf(header, state), header.reflectionModel])]
      .filter(Boolean)
      .join(", rewritten by "),
    tone: isLive ? "live" : ending?.error === undefined ? status : "failed",
    headline,
    explanation: text.slice(headline.length).trim(),
    gain: isLive || isStale ? undefined : gainView(state),
    answers: answers && header.staged ? { ...answers, cost: undefined } : answers,
    next: isLive ? undefined : nextStep(header, state),
    review:
      leader && canReview(state, leader)
        ? { candidateId: leader.id, isAdvised: !isLive && !isStale && bestCandidate(state) === leader }
        : undefined,
    actions: header.staged || presence === "elsewhere" ? [] : actionsFor(state, isLive),
    budget: isLive || (isSearch && ending?.status !== "finished") ? budgetView(state) : undefined,
    notes: notesOf(header, state, presence, standing),
    canReveal: !isLive && Boolean(setup?.sealedRows) && verdict !== undefined && tests.length > 0,
    warnings: [
      // That little could be proved is no news once the test has spoken.
      ...state.warnings.filter((one) => !isTested || one !== state.weakness?.message),
      ...(isLive ? [] : [...sliceWarnings(state), ...testFaults(state)]),
    ],
  };
}

function modelsOf({ taskModel }: RunHeader, { setup }: RunState): string | undefined {
  const { move, searchModel } = setup ?? {};
  const tested = move ? `from ${move.from} to ${move.to}` : taskModel;
  return searchModel === undefined ? tested : `${tested ?? ""}, searching with ${searchModel}`;
}

/** Said first, since what a run had found when it was cut short is no result. An error says so itself. */
function cutShort({ ending }: RunState): string | undefined {
  return ending?.status === "finished" || ending?.error !== undefined
    ? undefined
    : stopSentence(ending?.stopReason ?? "interrupted");
}

function notesOf({ staged }: RunHeader, state: RunState, presence: Presence, standing?: Standing): string[] {
  const { ending, hints, offers } = state;
  const isLive = presence !== "ended";
  const notes = [
    staged && `This result was staged for review.${standing ? STANDINGS[standing.status] : ""}`,
    presence === "elsewhere" && "It runs in a terminal or another window.",
    !staged && !isLive && ending?.status === "finished" && stopSentence(ending.stopReason),
    !isLive && isMix(state) && `Used: ${usageText(afterKill(state))}.`,
    ...hints.map((hint) => `Your hint: ${hint}`),
    offers.length > 0 &&
      `${counted(offers.length, "edit")} of yours ${isLive ? "will be tried next" : "is yet to be tried"}.`,
  ];
  return notes.filter((note) => typeof note === "string");
}
