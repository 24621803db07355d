import type { Candidate, Ending, EventOf, Setup, TimedEvent } from "./events";
import { fieldsOf } from "./row";

/** What a run's events fold into. It holds scores; outputs stay in the journal, at the positions noted here. */
export interface RunState {
  readonly events: number;
  readonly startedAt?: number;
  readonly updatedAt?: number;
  readonly setup?: Setup;
  readonly validationRowIds: readonly string[];
  readonly rows: readonly RowSummary[];
  /** In order of proposal. The first is the seed. */
  readonly candidates: readonly ScoredCandidate[];
  readonly iterations: readonly Iteration[];
  readonly lowestScore?: number;
  readonly usage: Usage;
  readonly warnings: readonly string[];
  readonly ending?: Ending;
}

export interface RowSummary {
  readonly id: string;
  readonly label: string;
  readonly position: number;
}

export interface ScoredCandidate extends Candidate {
  /** Admitted candidates have been run on every validation row, and form the pool. */
  readonly admitted: boolean;
  readonly cells: ReadonlyMap<string, Cell>;
}

/** Every evaluation of one candidate on one row. */
export interface Cell {
  readonly total: number;
  readonly scored: number;
  readonly failed: number;
  /** The position of the latest one. */
  readonly position: number;
}

export interface Iteration {
  readonly number: number;
  readonly parentId: string;
  readonly rowIds: readonly string[];
  readonly childId?: string;
  readonly reflectionPosition?: number;
  readonly result?: EventOf<"iterationEnded">["result"];
  readonly reason?: string;
}

export interface Usage {
  readonly evaluatorCalls: number;
  readonly failedCalls: number;
  readonly reflections: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly knownCost: number;
  /** Model calls whose cost is unknown. */
  readonly unpricedCalls: number;
  /** Calls of an evaluator command that did not say what it spent. */
  readonly uncountedCalls: number;
}

export const EMPTY_STATE: RunState = {
  events: 0,
  validationRowIds: [],
  rows: [],
  candidates: [],
  iterations: [],
  usage: {
    evaluatorCalls: 0,
    failedCalls: 0,
    reflections: 0,
    inputTokens: 0,
    outputTokens: 0,
    knownCost: 0,
    unpricedCalls: 0,
    uncountedCalls: 0,
  },
  warnings: [],
};

const LABEL_LENGTH = 120;

export function reduce(state: RunState, timed: TimedEvent): RunState {
  return { ...state, ...changesOf(state, timed), events: state.events + 1, updatedAt: timed.at };
}

function changesOf(state: RunState, { at, event }: TimedEvent): Partial<RunState> {
  const position = state.events;
  switch (event.type) {
    case "started":
      return { setup: event.setup, startedAt: at };
    case "planned":
      return { validationRowIds: event.validationRowIds };
    case "rowUsed": {
      const fields = fieldsOf(event.row);
      const [, text = ""] = fields.find(([name]) => name === "input") ?? fields[0] ?? [];
      return { rows: [...state.rows, { id: event.row.id, label: text.slice(0, LABEL_LENGTH), position }] };
    }
    case "iterationStarted": {
      const { iteration: number, parentId, rowIds } = event;
      return { iterations: [...state.iterations, { number, parentId, rowIds }] };
    }
    case "reflected":
      return {
        iterations: withIteration(state, event.iteration, { reflectionPosition: position }),
        usage: added(state.usage, { reflections: 1 }),
      };
    case "proposed":
      return {
        candidates: [...state.candidates, { ...event.candidate, admitted: false, cells: new Map() }],
        iterations: withIteration(state, event.iteration, { childId: event.candidate.id }),
      };
    case "evaluated":
      return afterEvaluation(state, event);
    case "abandoned":
      return { usage: added(state.usage, { evaluatorCalls: 1 }) };
    case "admitted":
      return { candidates: withCandidate(state, event.candidateId, () => ({ admitted: true })) };
    case "iterationEnded":
      return {
        iterations: withIteration(state, event.iteration, { result: event.result, reason: event.reason }),
      };
    case "spent": {
      const { cost, inputTokens, outputTokens } = event.spend;
      const unknown = event.role === "evaluator" ? { uncountedCalls: 1 } : { unpricedCalls: 1 };
      return {
        usage: added(state.usage, {
          inputTokens,
          outputTokens,
          ...(cost === null ? unknown : { knownCost: cost }),
        }),
      };
    }
    case "warned":
      return { warnings: [...state.warnings.filter((message) => message !== event.message), event.message] };
    case "ended":
      return { ending: event.ending };
  }
}

function afterEvaluation(
  state: RunState,
  { candidateId, rowId, outcome }: EventOf<"evaluated">,
): Partial<RunState> {
  const score = outcome.status === "scored" ? outcome.score : undefined;
  const failed = score === undefined ? 1 : 0;
  return {
    candidates: withCandidate(state, candidateId, ({ cells }) => {
      const before = cells.get(rowId) ?? { total: 0, scored: 0, failed: 0 };
      const cell = {
        total: before.total + (score ?? 0),
        scored: before.scored + 1 - failed,
        failed: before.failed + failed,
        position: state.events,
      };
      return { cells: new Map(cells).set(rowId, cell) };
    }),
    lowestScore: score === undefined ? state.lowestScore : Math.min(score, state.lowestScore ?? score),
    usage: added(state.usage, { evaluatorCalls: 1, failedCalls: failed }),
  };
}

function withCandidate(
  state: RunState,
  id: string,
  change: (candidate: ScoredCandidate) => Partial<ScoredCandidate>,
): ScoredCandidate[] {
  return state.candidates.map((candidate) =>
    candidate.id === id ? { ...candidate, ...change(candidate) } : candidate,
  );
}

function withIteration(state: RunState, number: number, change: Partial<Iteration>): Iteration[] {
  return state.iterations.map((iteration) =>
    iteration.number === number ? { ...iteration, ...change } : iteration,
  );
}

function added(usage: Usage, more: Partial<Usage>): Usage {
  const sum = { ...usage };
  for (const key of Object.keys(more) as (keyof Usage)[]) sum[key] += more[key] ?? 0;
  return sum;
}
