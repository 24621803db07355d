import { frontierOf } from "../engine/frontier";
import { bestCandidate, scoreOf, validationMean } from "../engine/ranking";
import type { Cell, RunState, ScoredCandidate } from "../engine/state";
import type { RunHeader } from "../runs/journal";
import { counted, dollars, isPercentScale, scoreText } from "./figures";
import { activityText, budgetShare, resultSentence, stopSentence, usageText } from "./summary";

/** A run as the panel shows it: every figure worked out and every sentence written. */
export interface RunView {
  id: string;
  title: string;
  subtitle: string;
  isLive: boolean;
  failed: boolean;
  headline: string;
  stopReason?: string;
  /** The candidate that the main button reviews, if one differs from the file's text. */
  reviewId?: string;
  budget: { share: number; used: string; limit: string };
  warnings: readonly string[];
  rows: { id: string; label: string }[];
  candidates: CandidateView[];
  iterations: IterationView[];
}

export interface CandidateView {
  id: string;
  note: string;
  score: string;
  /** The rows that it leads. Undefined unless it is on the frontier. */
  rowsLed?: number;
  canReview: boolean;
  cells: CellView[];
}

export interface IterationView {
  number: number;
  result: string;
  reason?: string;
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

export function runView(id: string, header: RunHeader, state: RunState, isLive: boolean): RunView {
  const best = bestCandidate(state);
  const labels = new Map(state.rows.map(({ id, label }) => [id, label]));
  const cellView = cellViewer(state);
  const models = new Set([header.taskModel, header.reflectionModel]);
  return {
    id,
    title: Object.values(header.targets)[0]?.file ?? header.task ?? "Run",
    subtitle: [...models].filter(Boolean).join(", reflecting with "),
    isLive,
    failed: state.ending?.status === "failed",
    headline: isLive ? activityText(state) : resultSentence(state),
    stopReason: isLive
      ? undefined
      : state.ending
        ? stopSentence(state.ending.stopReason)
        : "This run has not ended: it was interrupted, or goes on elsewhere.",
    reviewId: best && canReview(state, best) ? best.id : undefined,
    budget: { share: budgetShare(state), used: usageText(state), limit: limitText(state) },
    warnings: state.warnings,
    rows: state.validationRowIds.map((id) => ({ id, label: labels.get(id) ?? "" })),
    candidates: candidateViews(state, isLive, cellView),
    iterations: state.iterations.map(
      ({ number, parentId, childId, rowIds, result, reason, reflectionPosition }) => ({
        number,
        result: result ?? (isLive ? "running" : "unfinished"),
        reason,
        hasReflection: reflectionPosition !== undefined,
        sides: state.candidates
          .filter(({ id }) => id === parentId || id === childId)
          .map(({ id, cells }) => ({
            id,
            isChild: id === childId,
            cells: rowIds.map((rowId) => cellView(rowId, cells.get(rowId))),
          })),
      }),
    ),
  };
}

type CellViewer = (rowId: string, cell: Cell | undefined) => CellView;

function candidateViews(state: RunState, isLive: boolean, cellView: CellViewer): CandidateView[] {
  const frontier = frontierOf(state);
  const leaderCounts = new Map<string, number>();
  for (const rowId of [...frontier.values()].flat())
    leaderCounts.set(rowId, (leaderCounts.get(rowId) ?? 0) + 1);
  const best = bestCandidate(state);
  const rejected = new Set(
    state.iterations.filter(({ result }) => result === "rejected").map(({ childId }) => childId),
  );
  const shown = state.candidates.filter(
    (candidate, index) =>
      index === 0 ||
      (!rejected.has(candidate.id) && state.validationRowIds.some((rowId) => candidate.cells.has(rowId))),
  );
  return shown.map((candidate) => {
    const led = new Set(frontier.size > 1 ? frontier.get(candidate) : []);
    const origin = candidate.parents.length > 0 ? `from ${candidate.parents.join(", ")}` : "seed";
    return {
      id: candidate.id,
      note: candidate === best && candidate.parents.length > 0 ? `best, ${origin}` : origin,
      score: candidate.admitted
        ? scoreText(validationMean(state, candidate), isPercentScale(state))
        : isLive
          ? "…"
          : "partial",
      rowsLed: frontier.get(candidate)?.length,
      canReview: canReview(state, candidate),
      cells: state.validationRowIds.map((rowId) => ({
        ...cellView(rowId, candidate.cells.get(rowId)),
        leadsAlone: led.has(rowId) && leaderCounts.get(rowId) === 1,
      })),
    };
  });
}

function cellViewer(state: RunState): CellViewer {
  const scores = state.candidates.flatMap(({ cells }) =>
    [...cells.values()].flatMap((cell) => scoreOf(cell) ?? []),
  );
  const [lowest, highest] = state.setup?.range ?? [
    Math.min(0, state.lowestScore ?? 0),
    scores.reduce((one, other) => Math.max(one, other), -Infinity),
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
