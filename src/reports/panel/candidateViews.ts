import type { Candidate } from "../../record/events";
import type { Frontier } from "../../record/frontier";
import type { RunState, ScoredCandidate } from "../../record/state";
import { counted } from "../../text/figures";
import { metricName, searchedOn } from "../goalText";
import { versionName } from "../names";
import { candidateScoreText } from "../scores";

export interface CandidateView {
  id: string;
  origin: Candidate["origin"];
  /** What it was made from. */
  from: string[];
  iteration: number;
  isKept: boolean;
  isLeader: boolean;
  onFrontier: boolean;
  canReview: boolean;
  score: string;
  note: string;
}

/** A long run shows only so many of its latest, beside the seed and the frontier. */
const MOST_SHOWN = { kept: 500, dropped: 100 };

const ORIGINS: Record<Candidate["origin"], string> = {
  seed: "the starting point",
  reflection: "from",
  trial: "from",
  examples: "your examples added to",
  merge: "merged from",
  shortened: "shortened from",
  restored: "one old text put back in",
  mix: "your mix of hunks, from",
  user: "your own edit of",
};

export function shownCandidates(
  { candidates, leaderId }: RunState,
  frontier: Frontier,
): { shown: ScoredCandidate[]; leftOut: number } {
  const kept = candidates.filter(({ admitted }) => admitted);
  const dropped = candidates.filter(({ admitted, origin }) => !admitted && origin !== "trial");
  const latest = new Set([...kept.slice(-MOST_SHOWN.kept), ...dropped.slice(-MOST_SHOWN.dropped)]);
  const shown = candidates.filter(
    (one, index) => index === 0 || one.id === leaderId || latest.has(one) || frontier.has(one),
  );
  return { shown, leftOut: kept.length - shown.filter(({ admitted }) => admitted).length };
}

export function candidateView(
  state: RunState,
  frontier: Frontier,
  candidate: ScoredCandidate,
  isLive: boolean,
): CandidateView {
  const { id, origin, iteration, admitted } = candidate;
  const isLeader = id === state.leaderId;
  const isSettled =
    iteration === 0
      ? state.iterations.length > 0 || state.ending?.status === "finished"
      : state.iterations[iteration - 1]?.result !== undefined;
  const fate = isSettled ? "dropped" : isLive ? "being scored" : "unfinished";
  return {
    id,
    origin,
    iteration,
    isLeader,
    from: candidate.parents,
    isKept: admitted,
    onFrontier: frontier.has(candidate),
    canReview: canReview(state, candidate),
    score: admitted ? candidateScoreText(state, candidate) : fate,
    note: `${isLeader ? "leader, " : ""}${descentOf(state, candidate)}`,
  };
}

function descentOf(state: RunState, { origin, parents }: Candidate): string {
  return `${ORIGINS[origin]} ${parents.map((id) => versionName(state, id)).join(" and ")}`.trim();
}

export function scoreNote({ noise, setup, validationRowIds }: RunState, leftOut: number): string {
  const model = searchedOn({ setup });
  const notes = [
    setup?.mode === "generalize" &&
      `These are the search's own scores, on ${counted(validationRowIds.length, "example")}. Those kept aside are not shown.`,
    setup?.metric && `Each is a ${metricName(setup.metric)}.`,
    model !== undefined && `They were measured on ${model}.`,
    noise && !setup?.metric && "± is how much running the same examples again would move a score.",
    leftOut > 0 && `Left out: ${counted(leftOut, "older version")}.`,
  ];
  return notes.filter(Boolean).join(" ");
}

export function canReview({ setup }: RunState, { parents }: ScoredCandidate): boolean {
  if (setup?.comparison) return false;
  return parents.length > 0 || Boolean(setup?.drafted.length);
}
