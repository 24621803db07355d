import { frontierObjectives, type Frontier } from "../engine/frontier";
import { scoreOf } from "../engine/ranking";
import type { Cell, RunState, ScoredCandidate } from "../engine/state";
import { candidateScoreText, counted, scoreText } from "./figures";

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

export interface CellView {
  rowId: string;
  status: "scored" | "failed" | "waiting";
  /** The score from 0 to 1, within the evaluator's range or else the run's own. */
  level: number;
  text: string;
  /** No other candidate of the frontier does as well here. */
  leadsAlone?: boolean;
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

export function candidateViews(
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

export function scoreNote(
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

export function cellViewer(state: RunState): CellViewer {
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

export function canReview({ setup }: RunState, { parents }: ScoredCandidate): boolean {
  return parents.length > 0 || Boolean(setup?.drafted.length);
}
