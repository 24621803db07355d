import type { EventOf, TimedEvent } from "./events";
import { fieldsOf } from "./row";
import { NO_USAGE, type Iteration, type RunState, type ScoredCandidate, type Usage } from "./state";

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
      const { id, file, line } = event.row;
      return { rows: [...state.rows, { id, file, line, label: text.slice(0, LABEL_LENGTH), position }] };
    }
    case "researched":
      return { findings: event.findings };
    case "noiseMeasured":
      return { noise: event.noise };
    case "iterationStarted":
      return {
        iterations: [
          ...state.iterations,
          { number: event.iteration, parentId: event.parentId, rowIds: [], usage: NO_USAGE },
        ],
      };
    case "rowsShown":
      return {
        iterations: withIteration(state, event.iteration, { parentId: event.parentId, rowIds: event.rowIds }),
      };
    case "reflected":
      return used(state, event.iteration, { reflections: 1 }, { reflectionPosition: position });
    case "proposed":
      return {
        candidates: [...state.candidates, { ...event.candidate, admitted: false, cells: new Map() }],
        ...(event.candidate.origin === "reflection" && {
          iterations: withIteration(state, event.iteration, { childId: event.candidate.id }),
        }),
      };
    case "evaluated":
      return afterEvaluation(state, event);
    case "abandoned":
      return { usage: added(state.usage, { evaluatorCalls: 1 }) };
    case "admitted":
      return { candidates: withCandidate(state, event.candidateId, () => ({ admitted: true })) };
    case "led":
      return { leaderId: event.candidateId };
    case "iterationEnded":
      return {
        iterations: withIteration(state, event.iteration, { result: event.result, reason: event.reason }),
      };
    case "testStarted":
      return { tests: [] };
    case "tested": {
      const { candidateId, row, outcome } = event;
      const score = outcome.status === "scored" ? outcome.score : undefined;
      return {
        tests: [...(state.tests ?? []), { candidateId, rowId: row.id, score, position }],
        usage: added(state.usage, { evaluatorCalls: 1, failedCalls: score === undefined ? 1 : 0 }),
      };
    }
    case "judged":
      return { verdict: event.verdict };
    case "spent":
      return afterSpending(state, event);
    case "underpowered":
    case "warned":
      return { warnings: [...state.warnings.filter((message) => message !== event.message), event.message] };
    case "ended":
      return { ending: event.ending };
  }
}

function afterEvaluation(
  state: RunState,
  { iteration, candidateId, rowId, outcome }: EventOf<"evaluated">,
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
        objectives: outcome.status === "scored" ? outcome.objectives : undefined,
        position: state.events,
      };
      return { cells: new Map(cells).set(rowId, cell) };
    }),
    lowestScore: score === undefined ? state.lowestScore : Math.min(score, state.lowestScore ?? score),
    highestScore: score === undefined ? state.highestScore : Math.max(score, state.highestScore ?? score),
    ...used(state, iteration, { evaluatorCalls: 1, failedCalls: failed }),
  };
}

function afterSpending(state: RunState, { role, spend, iteration = 0 }: EventOf<"spent">): Partial<RunState> {
  const { cost, inputTokens, outputTokens } = spend;
  const isModel = role !== "evaluator";
  const more = {
    ...{ inputTokens, outputTokens, untalliedCalls: Number(isModel && inputTokens === undefined) },
    ...(cost === null ? { [isModel ? "unpricedCalls" : "uncountedCalls"]: 1 } : { knownCost: cost }),
  };
  const { calls, ...before } = state.spending[role] ?? { ...NO_USAGE, calls: 0 };
  return {
    ...used(state, iteration, more),
    spending: { ...state.spending, [role]: { ...added(before, more), calls: calls + 1 } },
  };
}

/** Adds to the usage of the run and of one iteration. */
function used(
  state: RunState,
  number: number,
  more: Partial<Usage>,
  change?: Partial<Iteration>,
): Partial<RunState> {
  const usage = added(state.iterations[number - 1]?.usage ?? NO_USAGE, more);
  return { usage: added(state.usage, more), iterations: withIteration(state, number, { ...change, usage }) };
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

/** Iterations are numbered from 1, in the order of their start. */
function withIteration(
  { iterations }: RunState,
  number: number,
  change: Partial<Iteration>,
): readonly Iteration[] {
  const iteration = iterations[number - 1];
  return iteration ? iterations.with(number - 1, { ...iteration, ...change }) : iterations;
}

function added(usage: Usage, more: Partial<Usage>): Usage {
  const sum = { ...usage };
  for (const key of Object.keys(more) as (keyof Usage)[]) sum[key] += more[key] ?? 0;
  return sum;
}
