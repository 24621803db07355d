import type { Look } from "./comparison";
import type {
  Candidate,
  Components,
  Ending,
  EventOf,
  Findings,
  Role,
  Setup,
  Use,
  Verdict,
  Doubt,
} from "./events";
import type { Result } from "./metrics";

/** What a run's events fold into. It holds scores; outputs stay in the journal, at the positions noted here. */
export interface RunState {
  readonly events: number;
  /** Moved forward by each pause, so that the time since it is the time that the run has worked. */
  readonly startedAt?: number;
  readonly updatedAt?: number;
  readonly setup?: Setup;
  readonly validationRowIds: readonly string[];
  readonly verdictCalls?: number;
  /** What the run took before its first iteration. */
  readonly opening?: { readonly seconds: number; readonly usage: Usage };
  readonly rows: readonly RowSummary[];
  /** In order of proposal. The first is the seed. */
  readonly candidates: readonly ScoredCandidate[];
  readonly iterations: readonly Iteration[];
  /** Of the last event that ended an iteration. */
  readonly lastEndPosition?: number;
  /** The refused proposals that no later reflection on the same component is known to have heard of. */
  readonly refusals?: readonly (EventOf<"refused"> & { position: number })[];
  readonly leaderId?: string;
  /** Each change of leader, with all that had been used by then. */
  readonly leads: readonly { candidateId: string; usage: Usage }[];
  readonly lowestScore?: number;
  readonly highestScore?: number;
  readonly noise?: number;
  /** Present once the finalist's test has begun. */
  readonly tests?: readonly Test[];
  readonly testStart?: EventOf<"testStarted"> & { position: number };
  /** How many iterations there were when the limits were last changed. */
  readonly iterationsAtNewLimits?: number;
  /** The limits have changed since the calls were shared out between the search and the test. */
  readonly isPlanOld?: boolean;
  readonly doubts: readonly Doubt[];
  readonly hints: readonly string[];
  /** The user's own edits that have yet to be tried. */
  readonly offers: readonly Components[];
  readonly verdict?: Verdict;
  readonly look?: Look;
  readonly usage: Usage;
  /** How many of each role's calls a kept reply answered. */
  readonly reused?: Readonly<Partial<Record<Role, number>>>;
  readonly inFlight?: InFlight;
  readonly lost?: Lost;
  readonly spending: Readonly<Partial<Record<Role, Spending>>>;
  readonly findings?: Findings;
  readonly warnings: readonly string[];
  /** The warning that the test can prove little, and what would mend that. */
  readonly weakness?: Omit<EventOf<"underpowered">, "type">;
  /** The finalist is fixed, until new limits let the search go on. */
  readonly isSearchOver?: boolean;
  readonly isPausing?: boolean;
  readonly wasResumed?: boolean;
  readonly ending?: Ending;
}

export interface RowSummary {
  readonly id: string;
  readonly label: string;
  /** By column. A long text is given by its length. */
  readonly cells: Readonly<Record<string, string | number>>;
  readonly file?: string;
  readonly line?: number;
  readonly position: number;
}

export interface ScoredCandidate extends Candidate {
  /** The one that made it. */
  readonly iteration: number;
  /** Admitted candidates form the pool that parents are drawn from. */
  readonly admitted: boolean;
  /** All that the run had used when it was admitted. */
  readonly admittedAt?: Usage;
  readonly cells: ReadonlyMap<string, Cell>;
}

/** Every evaluation of one candidate on one row. */
export interface Cell {
  readonly total: number;
  readonly scored: number;
  readonly failed: number;
  /** The latest one is a crash or a timeout of the user's program. */
  readonly crashed?: boolean;
  /** The latest named scores. */
  readonly objectives?: Readonly<Record<string, number>>;
  /** Each of them, where a metric needs more than their total. A failure has no score of its own. */
  readonly results?: readonly Partial<Result>[];
  /** What the latest that was paid for took. */
  readonly use?: Use;
  /** The position of the latest one. */
  readonly position: number;
  /** The worst and the best of them, once two have differed. A failure has no score. */
  readonly extremes?: readonly [Evaluation, Evaluation];
}

export interface Evaluation {
  readonly score?: number;
  readonly position: number;
}

/** One call of the verdict. It is kept apart from the cells, which is all that the search reads. */
export interface Test {
  readonly candidateId: string;
  readonly rowId: string;
  readonly score?: number;
  readonly use?: Use;
  readonly position: number;
}

export interface Iteration {
  readonly number: number;
  /** Of its first event. */
  readonly position: number;
  readonly offer?: Components;
  readonly parentId: string;
  readonly rowIds: readonly string[];
  readonly childId?: string;
  readonly reflectionPosition?: number;
  readonly result?: EventOf<"iterationEnded">["result"];
  readonly reason?: string;
  readonly usage: Usage;
}

export type Unbilled = Pick<EventOf<"lost">, "role" | "likely" | "most">;

/** The requests that await their bills, and how many evaluator calls had begun when the last was sent. */
export interface InFlight {
  readonly requests: readonly Unbilled[];
  readonly calls: number;
}

/** What lost calls take of the limits. Those of the verdict are told apart, since it makes them again. */
export interface Lost {
  readonly cost: number;
  readonly costInTest: number;
  readonly callsInTest: number;
}

/** One role's share of the usage. */
interface Spending extends Usage {
  readonly calls: number;
}

export interface Usage {
  readonly evaluatorCalls: number;
  readonly failedCalls: number;
  readonly reflections: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Model calls whose tokens are unknown. */
  readonly untalliedCalls: number;
  readonly knownCost: number;
  /** Model calls whose cost is unknown. */
  readonly unpricedCalls: number;
  /** Calls of an evaluator command that did not say what it spent. */
  readonly uncountedCalls: number;
  /** Calls that were cut off before their bills came, and what they had reserved. It is no part of `knownCost`. */
  readonly lostCalls: number;
  readonly lostCost: number;
}

export const NO_USAGE: Usage = {
  evaluatorCalls: 0,
  failedCalls: 0,
  reflections: 0,
  inputTokens: 0,
  outputTokens: 0,
  untalliedCalls: 0,
  knownCost: 0,
  unpricedCalls: 0,
  uncountedCalls: 0,
  lostCalls: 0,
  lostCost: 0,
};

export const EMPTY_STATE: RunState = {
  events: 0,
  validationRowIds: [],
  rows: [],
  candidates: [],
  iterations: [],
  leads: [],
  usage: NO_USAGE,
  spending: {},
  doubts: [],
  hints: [],
  offers: [],
  warnings: [],
};

/** It was stopped, or it failed after it had scored something. */
export function canGoOn({ ending, lowestScore }: RunState): boolean {
  return ending?.status === "stopped" || (ending?.status === "failed" && lowestScore !== undefined);
}

/** It asked for a proposal, and got none that could be used. */
export function wasRefused({ result, reflectionPosition, childId }: Iteration): boolean {
  return result === "skipped" && reflectionPosition !== undefined && childId === undefined;
}

/** It only scores a mix of hunks beside the seed, and holds no search. */
export function isMix({ candidates }: RunState): boolean {
  return candidates[1]?.origin === "mix";
}
