import type { Findings } from "../engine/events";
import { frontierOf } from "../engine/frontier";
import { candidateIn } from "../engine/lookup";
import { leaderOf } from "../engine/ranking";
import type { RunState } from "../engine/state";
import type { RunHeader } from "../runs/journal";
import { labelOf } from "../targets/target";
import { counted, dollars, tokensText } from "./figures";
import {
  candidateViews,
  canReview,
  cellViewer,
  scoreNote,
  type CandidateView,
  type CellView,
} from "./heatmapView";
import { actionsFor, type Action } from "./runActions";
import { activityText, budgetShare, spendingLines, stopSentence, usageText } from "./summary";
import { testFaults } from "./testFaults";
import { resultSentence } from "./verdictText";

/** A run as the panel shows it: every figure worked out and every sentence written. */
export interface RunView {
  id: string;
  title: string;
  subtitle: string;
  isLive: boolean;
  failed: boolean;
  headline: string;
  /** Set once fresh calls have spoken for or against the finalist. */
  outcome?: "confirmed" | "worse";
  stopReason?: string;
  /** What the figures beside each candidate mean, where that needs saying. */
  scoreNote: string;
  sealed?: { text: string; canReveal: boolean };
  /** The candidate that the main button reviews, if one differs from the file's text. */
  reviewId?: string;
  actions: Action[];
  /** The user's hints, and edits that wait their turn. */
  steering: string[];
  budget?: { share: number; used: string; limit: string };
  warnings: readonly string[];
  testFaults: string[];
  spending: string[];
  research?: Findings;
  rows: { id: string; label: string }[];
  candidates: CandidateView[];
  iterations: IterationView[];
}

export interface IterationView {
  number: number;
  result: string;
  reason?: string;
  usage: string;
  hasReflection: boolean;
  /** The parent and the child on the minibatch. */
  sides: { id: string; isChild: boolean; cells: CellView[] }[];
}

/** A long run shows only so many of its latest, beside the seed and the frontier. */
const MOST_SHOWN = { candidates: 50, iterations: 100 };

/** @param isHere it is live in this window, and so can be steered */
export function runView(
  id: string,
  header: RunHeader,
  state: RunState,
  isLive: boolean,
  isHere = true,
): RunView {
  const best = leaderOf(state);
  const { status } = state.verdict ?? {};
  const frontier = frontierOf(state);
  const kept = header.staged
    ? []
    : state.candidates.filter((candidate, index) => index === 0 || candidate.admitted);
  const strongest = new Set([...frontier.keys()].slice(0, MOST_SHOWN.candidates));
  const pool = kept.filter(
    (one, index) => index === 0 || index >= kept.length - MOST_SHOWN.candidates || strongest.has(one),
  );
  // With sparse scores most rows of a large dataset are never run.
  const rowIds = state.validationRowIds.filter(
    (rowId) => !state.setup?.sparse || pool.some(({ cells }) => cells.has(rowId)),
  );
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  const cellView = cellViewer(state);
  const [only, second] = Object.values(header.targets);
  const models = new Set([header.taskModel, header.reflectionModel]);
  return {
    id,
    title: only && !second ? labelOf(only) : (header.task ?? only?.file ?? "Run"),
    subtitle: [...models].filter(Boolean).join(", reflecting with "),
    isLive,
    failed: state.ending?.error !== undefined,
    headline: isLive ? activityText(state) : resultSentence(state),
    outcome: status === "confirmed" || status === "worse" ? status : undefined,
    scoreNote: scoreNote(state, pool, kept.length),
    sealed: sealedView(state, isLive),
    stopReason: whereItStands(header, state, isLive, isHere),
    actions: header.staged || (isLive && !isHere) ? [] : actionsFor(state, isLive),
    steering: [
      ...state.hints.map((hint) => `Your hint: ${hint}`),
      ...(state.offers.length > 0
        ? [
            `${counted(state.offers.length, "edit")} of yours ${isLive ? "will be tried next" : "is yet to be tried"}.`,
          ]
        : []),
    ],
    reviewId: best && canReview(state, best) ? best.id : undefined,
    budget: header.staged
      ? undefined
      : { share: budgetShare(state), used: usageText(state), limit: limitText(state) },
    warnings: state.warnings,
    testFaults: isLive ? [] : testFaults(state),
    spending: spendingLines(state),
    research: state.findings,
    rows: rowIds.map((id) => ({ id, label: labels.get(id) ?? "" })),
    candidates: candidateViews(state, frontier, pool, rowIds, cellView),
    iterations: state.iterations
      .slice(-MOST_SHOWN.iterations)
      .map(({ number, parentId, childId, rowIds, result, reason, reflectionPosition, usage }) => ({
        number,
        result: result ?? (isLive ? "running" : "unfinished"),
        reason,
        usage: `${usageText({ usage })}, ${tokensText(usage)}`,
        hasReflection: reflectionPosition !== undefined,
        sides: [parentId, childId]
          .flatMap((side) => candidateIn(state, side) ?? [])
          .map(({ id, cells }) => ({
            id,
            isChild: id === childId,
            cells: rowIds.map((rowId) => cellView(rowId, cells.get(rowId))),
          })),
      })),
  };
}

function whereItStands(
  { staged }: RunHeader,
  { ending }: RunState,
  isLive: boolean,
  isHere: boolean,
): string | undefined {
  if (staged) return "This result was staged for review. Nothing has been applied.";
  if (isLive) return isHere ? undefined : "It runs in a terminal or another window.";
  return stopSentence(ending?.stopReason ?? "interrupted");
}

/** Sealed rows show as totals only. */
function sealedView({ setup, tests = [] }: RunState, isLive: boolean): RunView["sealed"] {
  if (!setup?.sealedRows) return undefined;
  return {
    text: `Sealed from the search: ${counted(setup.sealedRows, "row")}.`,
    canReveal: !isLive && tests.length > 0,
  };
}

function limitText({ setup }: RunState): string {
  const { maxCalls, maxCost, maxIterations } = setup?.limits ?? {};
  const limits = [
    maxCalls && counted(maxCalls, "call"),
    maxCost && dollars(maxCost),
    maxIterations && counted(maxIterations, "iteration"),
  ];
  return `at most ${limits.filter(Boolean).join(", ")}`;
}
