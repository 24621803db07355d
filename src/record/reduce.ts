import type { EventOf, TimedEvent } from "./events";
import { candidateIn, indexOfCandidate } from "./lookup";
import { afterKill, afterLosing, beforeTest, withoutRequest } from "./lostCalls";
import { inputOf, shortCellsOf } from "./row";
import {
  EMPTY_STATE,
  NO_USAGE,
  type Cell,
  type Evaluation,
  type Iteration,
  type RunState,
  type ScoredCandidate,
  type Usage,
} from "./state";
import { isOpenForBudget } from "./verdict";

const LABEL_LENGTH = 120;
const MOST_WARNINGS = 20;
/** A verdict stands for as long as its finalist leads. */
const UNTESTED = { tests: undefined, testStart: undefined, verdict: undefined };

/**
 * A resumed run tells again how an unfinished step began, so such events change nothing the second time.
 * @param isLastUse nobody will read `state` again, so it may be changed in place. That makes a long journal quick to load.
 */
export function reduce(state: RunState, timed: TimedEvent, isLastUse = false): RunState {
  const next: Draft<RunState> = isLastUse && state !== EMPTY_STATE ? state : { ...state };
  Object.assign(next, new Step(next, isLastUse).changesOf(timed));
  next.events++;
  next.updatedAt = timed.at;
  return next;
}

type Draft<T> = { -readonly [Key in keyof T]: T[Key] };
type Changes = Partial<RunState> | undefined;

/** Most events give back their changes. The two that make up most of a journal write theirs at once, which is quicker. */
class Step {
  constructor(
    private readonly state: Draft<RunState>,
    private readonly inPlace: boolean,
  ) {}

  changesOf({ at, event }: TimedEvent): Changes {
    const { state } = this;
    const position = state.events;
    switch (event.type) {
      case "started":
        return { setup: event.setup, startedAt: at };
      case "planned":
        return {
          validationRowIds: event.validationRowIds,
          verdictCalls: event.verdictCalls,
          isPlanOld: false,
        };
      case "rowUsed": {
        const text = inputOf(event.row, state.setup?.columns?.input) ?? "";
        const { id, file, line } = event.row;
        const [label, cells] = [text.slice(0, LABEL_LENGTH), shortCellsOf(event.row)];
        return { rows: this.put(state.rows, { id, file, line, label, cells, position }) };
      }
      case "researched":
        return { findings: event.findings };
      case "noiseMeasured":
        return { noise: event.noise };
      case "iterationStarted": {
        const { iteration: number, parentId, takesOffer } = event;
        if (number <= state.iterations.length) return {};
        const [offer, offers] = takesOffer
          ? [state.offers[0], state.offers.slice(1)]
          : [undefined, state.offers];
        const iteration = { number, parentId, position, offer, rowIds: [], usage: NO_USAGE };
        const opening = state.opening ?? {
          seconds: (at - (state.startedAt ?? at)) / 1000,
          usage: state.usage,
        };
        return { offers, opening, iterations: this.put(state.iterations, iteration) };
      }
      case "rowsShown":
        return this.withIteration(event.iteration, { parentId: event.parentId, rowIds: event.rowIds });
      case "reflected": {
        this.use(event.iteration, { reflections: 1 });
        const doubts = event.proposal?.doubts ?? [];
        const added = doubts.filter(({ rowId }) => !state.doubts.some((known) => known.rowId === rowId));
        // An iteration that began before a refusal may have sent its request before it too.
        const began = state.iterations[event.iteration - 1]?.position ?? 0;
        const unheard = state.refusals?.filter(
          (one) => one.component !== event.subject || one.position > began,
        );
        return {
          ...(unheard && { refusals: unheard }),
          ...(added.length > 0 && { doubts: [...state.doubts, ...added] }),
          ...this.withIteration(event.iteration, { reflectionPosition: position }),
        };
      }
      case "refused":
        return { refusals: [...(state.refusals ?? []), { ...event, position }] };
      case "proposed": {
        const { id, origin } = event.candidate;
        if (state.wasResumed && indexOfCandidate(state, id) >= 0) return {};
        return {
          candidates: this.put(state.candidates, {
            ...event.candidate,
            iteration: event.iteration,
            admitted: false,
            cells: new Map(),
          }),
          ...((origin === "reflection" || origin === "user") &&
            this.withIteration(event.iteration, { childId: id })),
        };
      }
      case "evaluated":
        this.evaluate(event);
        return undefined;
      case "abandoned":
        return afterLosing(state, 1, []);
      case "sent":
        return { inFlight: { requests: [...(state.inFlight?.requests ?? []), event], calls: event.calls } };
      case "reused":
        return { reused: { ...state.reused, [event.role]: (state.reused?.[event.role] ?? 0) + 1 } };
      case "released":
        return { inFlight: withoutRequest(state.inFlight, event.role) };
      case "lost":
        return { ...afterLosing(state, 0, [event]), inFlight: withoutRequest(state.inFlight, event.role) };
      case "admitted":
        return this.withCandidate(event.candidateId, { admitted: true, admittedAt: state.usage });
      case "led": {
        const { candidateId } = event;
        const leads = this.put(state.leads, { candidateId, usage: state.usage });
        const leaderId = candidateId === state.candidates[0]?.id ? undefined : candidateId;
        return { leaderId, leads, ...UNTESTED };
      }
      case "iterationEnded":
        return {
          lastEndPosition: position,
          ...this.withIteration(event.iteration, { result: event.result, reason: event.reason }),
        };
      case "testStarted":
        return state.testStart
          ? {}
          : { isSearchOver: true, lost: beforeTest(state), tests: [], testStart: { ...event, position } };
      case "tested": {
        const { candidateId, row, outcome, use } = event;
        const score = outcome.status === "scored" ? outcome.score : undefined;
        return {
          tests: this.put(state.tests ?? [], { candidateId, rowId: row.id, score, use, position }),
          usage: added(state.usage, { evaluatorCalls: 1, failedCalls: score === undefined ? 1 : 0 }),
        };
      }
      case "looked":
        return { look: event.look };
      case "judged":
        return { isSearchOver: true, verdict: event.verdict };
      case "spent":
        this.spend(event);
        return undefined;
      case "underpowered":
        return { ...this.withWarning(event.message), weakness: event };
      case "warned":
        return this.withWarning(event.message);
      case "hinted":
        return { hints: [...state.hints, event.hint] };
      case "offered":
        return { offers: [...state.offers, event.components] };
      case "limited": {
        const setup = state.setup && { ...state.setup, limits: event.limits };
        if (event.forTest) return { setup };
        return {
          setup,
          isSearchOver: false,
          isPlanOld: true,
          iterationsAtNewLimits: state.iterations.length,
          ...(state.verdict && isOpenForBudget(state.verdict) && UNTESTED),
        };
      }
      case "pausing":
        return { isPausing: true };
      case "resumed":
        return {
          ...afterKill(state),
          ending: undefined,
          wasResumed: true,
          isPausing: false,
          startedAt: (state.startedAt ?? at) + at - (state.updatedAt ?? at),
        };
      case "ended":
        return { ending: event.ending, inFlight: undefined };
    }
  }

  private evaluate({ iteration, candidateId, rowId, outcome, use }: EventOf<"evaluated">): void {
    const { state } = this;
    const score = outcome.status === "scored" ? outcome.score : undefined;
    const failed = score === undefined ? 1 : 0;
    const cells = candidateIn(state, candidateId)?.cells ?? new Map<string, Cell>();
    const before = cells.get(rowId);
    const cell = {
      total: (before?.total ?? 0) + (score ?? 0),
      scored: (before?.scored ?? 0) + 1 - failed,
      failed: (before?.failed ?? 0) + failed,
      ...(outcome.crashed && { crashed: true }),
      objectives: outcome.status === "scored" ? outcome.objectives : undefined,
      results: outcome.tally && [...(before?.results ?? []), { ...outcome.tally, score }],
      use: use ?? before?.use,
      position: state.events,
      ...(before && extremesAfter(before, { score, position: state.events })),
    };
    const own = this.inPlace ? (cells as Map<string, Cell>) : new Map(cells);
    Object.assign(state, this.withCandidate(candidateId, { cells: own.set(rowId, cell) }));
    if (score !== undefined) {
      state.lowestScore = Math.min(score, state.lowestScore ?? score);
      state.highestScore = Math.max(score, state.highestScore ?? score);
    }
    this.use(iteration, { evaluatorCalls: 1, failedCalls: failed });
  }

  private spend({ role, spend, iteration = 0 }: EventOf<"spent">): void {
    const { cost, inputTokens, outputTokens } = spend;
    const isModel = role !== "evaluator";
    const more = {
      inputTokens,
      outputTokens,
      untalliedCalls: Number(isModel && inputTokens === undefined),
      knownCost: cost ?? 0,
      unpricedCalls: Number(isModel && cost === null),
      uncountedCalls: Number(!isModel && cost === null),
    };
    const spending = { ...this.state.spending };
    spending[role] = Object.assign(added(spending[role] ?? NO_USAGE, more), {
      calls: (spending[role]?.calls ?? 0) + 1,
    });
    this.state.spending = spending;
    if (this.state.inFlight) this.state.inFlight = withoutRequest(this.state.inFlight, role);
    this.use(iteration, more);
  }

  /** Adds to the usage of the run and of one iteration. */
  private use(number: number, more: Partial<Usage>): void {
    const { state } = this;
    const iteration = state.iterations[number - 1];
    state.usage = added(state.usage, more);
    if (iteration)
      state.iterations = this.put(
        state.iterations,
        { ...iteration, usage: added(iteration.usage, more) },
        number - 1,
      );
  }

  private withWarning(message: string): Changes {
    const others = this.state.warnings.filter((one) => one !== message);
    return { warnings: [...others, message].slice(-MOST_WARNINGS) };
  }

  private withCandidate(id: string, change: Partial<ScoredCandidate>): Changes {
    const index = indexOfCandidate(this.state, id);
    const candidate = this.state.candidates[index];
    return (
      candidate && {
        candidates: this.put(this.state.candidates, Object.assign({ ...candidate }, change), index),
      }
    );
  }

  /** Iterations are numbered from 1, in the order of their start. */
  private withIteration(number: number, change: Partial<Iteration>): Changes {
    const iteration = this.state.iterations[number - 1];
    return iteration
      ? { iterations: this.put(this.state.iterations, { ...iteration, ...change }, number - 1) }
      : {};
  }

  private put<T>(list: readonly T[], item: T, index = list.length): readonly T[] {
    // An empty list may be the one that every run starts from.
    const own = this.inPlace && list.length > 0 ? (list as T[]) : list.slice();
    own[index] = item;
    return own;
  }
}

function extremesAfter(cell: Cell, latest: Evaluation): Pick<Cell, "extremes"> {
  const only = { score: cell.scored > 0 ? cell.total / cell.scored : undefined, position: cell.position };
  const rank = ({ score = -Number.MAX_VALUE }: Evaluation): number => score;
  const [worst, best] = cell.extremes ?? [only, only];
  if (rank(latest) < rank(worst)) return { extremes: [latest, best] };
  if (rank(latest) > rank(best)) return { extremes: [worst, latest] };
  return cell.extremes ? { extremes: cell.extremes } : {};
}

function added(usage: Usage, more: Partial<Usage>): Usage {
  return {
    evaluatorCalls: usage.evaluatorCalls + (more.evaluatorCalls ?? 0),
    failedCalls: usage.failedCalls + (more.failedCalls ?? 0),
    reflections: usage.reflections + (more.reflections ?? 0),
    inputTokens: usage.inputTokens + (more.inputTokens ?? 0),
    outputTokens: usage.outputTokens + (more.outputTokens ?? 0),
    untalliedCalls: usage.untalliedCalls + (more.untalliedCalls ?? 0),
    knownCost: usage.knownCost + (more.knownCost ?? 0),
    unpricedCalls: usage.unpricedCalls + (more.unpricedCalls ?? 0),
    uncountedCalls: usage.uncountedCalls + (more.uncountedCalls ?? 0),
    lostCalls: usage.lostCalls,
    lostCost: usage.lostCost,
  };
}
