import { afterKill } from "../../record/lostCalls";
import { leaderOf } from "../../record/scores";
import type { RunState } from "../../record/state";
import { bestCandidate, isShown } from "../../record/verdict";
import type { RunHeader } from "../../runs/header";
import { labelOf } from "../../targets/target";
import type { Standing } from "../../tasks/run/standing";
import { counted, dollars } from "../../text/figures";
import { endsText, marginText } from "../goalText";
import { gainFigure, scaleOf, sizeText } from "../scores";
import type { SideBySide } from "../sideBySide";
import { sliceWarnings } from "../slices";
import { todaySentence } from "../standingText";
import { activityText, stopSentence, usageText } from "../summary";
import { testFaults } from "../testFaults";
import { percentage } from "../verdictText";
import { budgetView, type BudgetView } from "./budgetView";
import { canReview } from "./candidateViews";
import { NINE_IN_TEN } from "./chartViews";
import { actionsFor, nextStep, type Action } from "./runActions";

/** Whether a run is going on, and where. Only one that runs in this window can be steered. */
export type Presence = "here" | "elsewhere" | "ended";

/** The top of the panel: what came of the run, or what it is doing. */
export interface SummaryView {
  title: string;
  subtitle: string;
  tone: "live" | "confirmed" | "worse" | "failed" | "open";
  /** The result's first sentence, and then the rest of it. */
  headline: string;
  explanation: string;
  gain?: GainView;
  facts: { figure: string; name: string }[];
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

/** The finalist less the seed, on fresh calls. */
export interface GainView {
  gain: number;
  interval: [number, number];
  /** How far from zero the measured noise alone would put the gain, nine times in ten. */
  noise?: number;
  /** The loss that still counts as no worse. */
  margin?: number;
  labels: { low: string; high: string; gain: string; interval: string; noise?: string; margin?: string };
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
  const cut = cutShort(state);
  const text = isLive ? activityText(state) : `${cut ? `${cut} ` : ""}${todaySentence(state, { standing })}`;
  const [headline = text] = /^.*?(?:\.(?= )|$)/m.exec(text) ?? [];
  return {
    title: only && !second ? labelOf(only) : (header.task ?? only?.file ?? "Run"),
    subtitle: [...new Set([modelsOf(header, state), header.reflectionModel])]
      .filter(Boolean)
      .join(", reflecting with "),
    tone: isLive ? "live" : ending?.error === undefined ? status : "failed",
    headline,
    explanation: text.slice(headline.length).trim(),
    gain: isLive || isStale ? undefined : gainView(state),
    facts: isLive || isStale ? [] : factsOf(header, afterKill(state)),
    next: isLive ? undefined : nextStep(header, state),
    review:
      leader && canReview(state, leader)
        ? { candidateId: leader.id, isAdvised: !isLive && !isStale && bestCandidate(state) === leader }
        : undefined,
    actions: header.staged || presence === "elsewhere" ? [] : actionsFor(state, isLive),
    budget: isLive ? budgetView(state) : undefined,
    notes: notesOf(header, state, presence, standing),
    canReveal: !isLive && Boolean(setup?.sealedRows) && verdict !== undefined && tests.length > 0,
    warnings: [...state.warnings, ...(isLive ? [] : [...sliceWarnings(state), ...testFaults(state)])],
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

function gainView(state: RunState): GainView | undefined {
  const { verdict, noise: ofOneCall, tests = [] } = state;
  // An interval on the search's own rows would look like evidence.
  if (!verdict?.interval || verdict.gain === null || verdict.obstacle || verdict.basis === "too-few")
    return undefined;
  const { gain, interval, confidence, margin, metric } = verdict;
  const pairs = tests.length / 2 || verdict.rows;
  const noise =
    ofOneCall === undefined || metric ? undefined : NINE_IN_TEN * ofOneCall * Math.sqrt(2 / pairs);
  const scale = scaleOf(state.setup);
  const [low = "", high = ""] = endsText(interval, scale, margin);
  return {
    gain,
    interval,
    noise,
    ...(margin !== undefined && { margin }),
    labels: {
      low,
      high,
      gain: gainFigure(gain, scale),
      ...(margin !== undefined && { margin: `the margin, a loss of ${marginText(margin, scale)}` }),
      interval: `${percentage(confidence)} interval`,
      noise:
        noise === undefined
          ? undefined
          : noise > 0
            ? `re-run noise, ±${sizeText(noise, scale)}`
            : "the seed's repeats all agreed",
    },
  };
}

function factsOf({ staged }: RunHeader, { verdict, usage }: RunState): SummaryView["facts"] {
  const rows =
    verdict?.basis === "sealed" && verdict.gain !== null
      ? [
          { figure: String(verdict.fixed), name: "fixed" },
          { figure: String(verdict.broken), name: "broken" },
        ]
      : [];
  if (staged) return rows;
  const { knownCost, unpricedCalls, uncountedCalls, lostCalls } = usage;
  if (unpricedCalls + uncountedCalls + lostCalls === 0)
    return [...rows, { figure: dollars(knownCost), name: "spent" }];
  return knownCost > 0 ? [...rows, { figure: dollars(knownCost), name: "spent, at least" }] : rows;
}

function notesOf({ staged }: RunHeader, state: RunState, presence: Presence, standing?: Standing): string[] {
  const { ending, hints, offers, setup } = state;
  const isLive = presence !== "ended";
  const notes = [
    staged && `This result was staged for review.${standing ? STANDINGS[standing.status] : ""}`,
    presence === "elsewhere" && "It runs in a terminal or another window.",
    !staged &&
      !isLive &&
      `${ending?.status === "finished" ? `${stopSentence(ending.stopReason)} ` : ""}Used: ${usageText(afterKill(state))}.`,
    ...hints.map((hint) => `Your hint: ${hint}`),
    offers.length > 0 &&
      `${counted(offers.length, "edit")} of yours ${isLive ? "will be tried next" : "is yet to be tried"}.`,
    Boolean(setup?.sealedRows) && `Sealed from the search: ${counted(setup?.sealedRows ?? 0, "row")}.`,
  ];
  return notes.filter((note) => typeof note === "string");
}
