import type { Findings } from "../engine/events";
import { frontierObjectives, frontierOf, type Frontier } from "../engine/frontier";
import { candidateIn } from "../engine/lookup";
import { leaderOf, scoreOf } from "../engine/ranking";
import type { Cell, RunState, ScoredCandidate } from "../engine/state";
import type { RunHeader } from "../runs/journal";
import { labelOf } from "../targets/target";
import { candidateScoreText, counted, dollars, scoreText, tokensText } from "./figures";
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

interface Action {
  action: "stop" | "pause" | "resume" | "addBudget" | "hint" | "tryMyEdit";
  label: string;
}

export interface CandidateView {
  id: string;
  note: string;
  score: string;
  /** Why the reflection model proposed it. */
  reason?: string;
  onFrontier: boolean;
  canReview: boolean;
  cells: CellView[];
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

export interface CellView {
  rowId: string;
  status: "scored" | "failed" | "waiting";
  /** The score from 0 to 1, within the evaluator's range or else the run's own. */
  level: number;
  text: string;
  /** No other candidate of the frontier does as well here. */
  leadsAlone?: boolean;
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

function actionsFor({ ending, isSearchOver, candidates }: RunState, isLive: boolean): Action[] {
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

type CellViewer = (rowId: string, cell: Cell | undefined) => CellView;

const ORIGINS = {
  seed: "",
  reflection: "from",
  trial: "from",
  trim: "trimmed from",
  merge: "merged from",
  prune: "pruned from",
  mix: "your mix of hunks, from",
  user: "your edit of",
};

function candidateViews(
  state: RunState,
  frontier: Frontier,
  pool: readonly ScoredCandidate[],
  rowIds: readonly string[],
  cellView: CellViewer,
): CandidateView[] {
  const keysAreRows = frontierObjectives(state).length === 0 || state.setup?.frontier === "hybrid";
  const rowsLed = (keys: readonly number[] = []): string[] =>
    keysAreRows ? keys.flatMap((key) => state.validationRowIds[key] ?? []) : [];
  const leaderCounts = new Map<string, number>();
  for (const rowId of rowsLed([...frontier.values()].flat()))
    leaderCounts.set(rowId, (leaderCounts.get(rowId) ?? 0) + 1);
  return pool.map((candidate) => {
    const { id, origin, parents, reason, cells } = candidate;
    // Being the only one to have run a row, and getting it wrong, is no lead worth showing.
    const leadsAlone = (rowId: string): boolean =>
      leaderCounts.get(rowId) === 1 && cellView(rowId, cells.get(rowId)).level > 0;
    const alone = new Set(frontier.size > 1 ? rowsLed(frontier.get(candidate)).filter(leadsAlone) : []);
    const notes = [
      id === state.leaderId && "leader",
      origin === "seed"
        ? "seed"
        : `${ORIGINS[origin]} ${(origin === "trim" ? parents.slice(1) : parents).join(" and ")}`,
      alone.size > 0 && rowIds.length > 1 && `alone best on ${counted(alone.size, "row")}`,
    ];
    return {
      id,
      reason,
      note: notes.filter(Boolean).join(", "),
      score: candidate.admitted ? candidateScoreText(state, candidate) : "…",
      onFrontier: frontier.has(candidate),
      canReview: canReview(state, candidate),
      cells: rowIds.map((rowId) => ({
        ...cellView(rowId, cells.get(rowId)),
        leadsAlone: alone.has(rowId),
      })),
    };
  });
}

function scoreNote(
  { noise, validationRowIds }: RunState,
  pool: readonly ScoredCandidate[],
  kept: number,
): string {
  const isEstimated = pool.some(
    ({ admitted, cells }) => admitted && validationRowIds.some((rowId) => !cells.has(rowId)),
  );
  const notes = [
    kept > pool.length && `These are the strongest and the latest of ${kept} candidates.`,
    isEstimated && "≈ is an estimate: on rows that a candidate has not run, its relatives' results stand in.",
    noise !== undefined && "± is how much running the same rows again would move a score.",
  ];
  return notes.filter(Boolean).join(" ");
}

/** Sealed rows show as totals only. */
function sealedView({ setup, tests = [] }: RunState, isLive: boolean): RunView["sealed"] {
  if (!setup?.sealedRows) return undefined;
  return {
    text: `Sealed from the search: ${counted(setup.sealedRows, "row")}.`,
    canReveal: !isLive && tests.length > 0,
  };
}

function cellViewer(state: RunState): CellViewer {
  const [lowest, highest] = state.setup?.range ?? [
    Math.min(0, state.lowestScore ?? 0),
    state.highestScore ?? 0,
  ];
  return (rowId, cell) => {
    const score = scoreOf(cell);
    if (score === undefined)
      return {
        rowId,
        level: 0,
        ...(cell ? { status: "failed", text: "failed" } : { status: "waiting", text: "not scored" }),
      };
    return {
      rowId,
      status: "scored",
      level: highest > lowest ? (score - lowest) / (highest - lowest) : 0,
      text: scoreText(score, false),
    };
  };
}

function canReview({ setup }: RunState, { parents }: ScoredCandidate): boolean {
  return parents.length > 0 || Boolean(setup?.drafted.length);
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
