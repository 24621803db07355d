import type { Findings } from "../../record/events";
import { frontierOf } from "../../record/frontier";
import type { RunState } from "../../record/state";
import type { RunHeader } from "../../runs/header";
import type { Standing } from "../../tasks/run/standing";
import { versionName } from "../names";
import { scaleOf } from "../scores";
import { spendingLines } from "../summary";
import { candidateView, scoreNote, shownCandidates, type CandidateView } from "./candidateViews";
import { axesOf, progressView, type Axis, type ProgressView } from "./chartViews";
import { comparisonSummary } from "./comparisonSummary";
import { heatmapView, type HeatmapView } from "./heatmapView";
import { strengthsOf, type Strength } from "./strengths";
import { summaryView, type Presence, type SummaryView } from "./summaryView";

/** A run as the panel shows it: every figure worked out and every sentence written. */
export interface RunView {
  /** The run's folder. */
  id: string;
  summary: SummaryView;
  isComparison: boolean;
  /** What each candidate is called, by its id. */
  names: Partial<Record<string, string>>;
  /** In order of proposal. A staged result has none, since it holds no search. */
  candidates: CandidateView[];
  /** What the figures beside each candidate mean, where that needs saying. */
  scoreNote: string;
  isPercent: boolean;
  heatmap: HeatmapView;
  strengths: Strength[];
  axes: Axis[];
  progress: ProgressView;
  iterationCount: number;
  spending: string[];
  research?: Findings;
}

export function runView(
  id: string,
  header: RunHeader,
  state: RunState,
  presence: Presence,
  standing?: Standing,
): RunView {
  const frontier = frontierOf(state);
  const { shown, leftOut } = shownCandidates(header.staged ? { ...state, candidates: [] } : state, frontier);
  const pool = shown.filter((candidate, index) => index === 0 || candidate.admitted);
  const candidates = shown.map((candidate) =>
    candidateView(state, frontier, candidate, presence !== "ended"),
  );
  const heatmap = heatmapView(state, pool);
  const axes = axesOf(state, pool);
  const summary = summaryView(header, state, presence, standing);
  return {
    id,
    summary: header.comparison ? comparisonSummary(header, state, presence, summary) : summary,
    isComparison: state.setup?.comparison !== undefined,
    names: Object.fromEntries(state.candidates.map((one) => [one.id, versionName(state, one.id)])),
    candidates,
    scoreNote: scoreNote(state, leftOut),
    isPercent: scaleOf(state.setup) === "percent",
    heatmap,
    axes,
    strengths: strengthsOf(state, frontier, heatmap, axes),
    progress: progressView(state, pool),
    iterationCount: state.iterations.length,
    spending: spendingLines(state),
    research: state.findings,
  };
}
