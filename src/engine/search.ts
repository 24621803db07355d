import PQueue from "p-queue";
import { Problem } from "../problem";
import { Budget, BudgetSpent } from "./budget";
import type { Candidate, Components, Limits, Outcome, RunEvent, TimedEvent } from "./events";
import type { CallContext, Evaluator, Guard, Proposal, Reflection, Trace } from "./ports";
import { isPerfect, leaderOf, scoreIn } from "./ranking";
import { reduce } from "./reduce";
import type { Row } from "./row";
import { EMPTY_STATE, type RunState, type ScoredCandidate } from "./state";

export interface SearchOptions {
  evaluator: Evaluator;
  guard: Guard;
  limits: Limits;
  concurrency: number;
  signal: AbortSignal;
  now: () => number;
  onEvent: (event: TimedEvent, state: RunState) => void;
}

/** With this many failures and no score at all, it is the evaluator that is broken and not a candidate. */
const HOPELESS_FAILURES = 12;

/** What every part works with: the state so far, the budget, and paid calls that record themselves. */
export class Search {
  state = EMPTY_STATE;
  readonly budget: Budget;
  readonly signal: AbortSignal;
  private readonly queue: PQueue;
  private readonly breakdown = new AbortController();
  /** For each row, how many evaluations the run had made when it was last used. */
  private readonly lastUses = new Map<string, number>();
  /** By candidate and row, the latest outcome where it left something to learn. */
  private readonly shortfalls = new Map<string, Outcome>();
  private readonly counts = { c: 0, t: 0 };
  private lastFailure = "";

  constructor(private readonly options: SearchOptions) {
    this.budget = new Budget(options.limits, (role, spend, iteration) =>
      this.emit({ type: "spent", role, spend, iteration }),
    );
    this.queue = new PQueue({ concurrency: options.concurrency });
    this.signal = AbortSignal.any([options.signal, this.breakdown.signal]);
  }

  get leader(): ScoredCandidate {
    return this.current(leaderOf(this.state));
  }

  get seed(): ScoredCandidate {
    return this.current(this.state.candidates[0]);
  }

  /** The candidate with its results as they are now. */
  current(candidate: Pick<Candidate, "id"> | undefined): ScoredCandidate {
    const found = this.state.candidates.findLast(({ id }) => id === candidate?.id);
    if (!found) throw new Error("The run has no such candidate.");
    return found;
  }

  lastUse(row: Row): number {
    return this.lastUses.get(row.id) ?? -1;
  }

  shortfall(candidate: Candidate, row: Row): Outcome | undefined {
    return this.shortfalls.get(`${candidate.id} ${row.id}`);
  }

  emit(event: RunEvent): void {
    const timed = { at: this.options.now(), event };
    this.state = reduce(this.state, timed);
    this.options.onEvent(timed, this.state);
  }

  addCandidate(iteration: number, made: Omit<Candidate, "id">): Candidate {
    const series = made.origin === "trial" ? "t" : "c";
    const candidate = { id: `${series}${this.counts[series]++}`, ...made };
    this.emit({ type: "proposed", iteration, candidate });
    return candidate;
  }

  async reflect(iteration: number, ask: (context: CallContext) => Promise<Reflection>): Promise<Proposal> {
    this.signal.throwIfAborted();
    const { request, reply, proposal } = await ask(this.contextFor(iteration));
    this.emit({ type: "reflected", iteration, request, reply });
    return proposal;
  }

  /** It waits its turn with the evaluations, so that a validator never disturbs one that measures time. */
  objectionTo(iteration: number, components: Components, parent?: Candidate): Promise<string | undefined> {
    return this.queue.add(() =>
      this.options.guard(components, parent?.components, this.contextFor(iteration)),
    );
  }

  /** Runs a candidate afresh on rows, concurrently. Traces come in the order of the rows, never of arrival. */
  score(iteration: number, candidate: Candidate, rows: readonly Row[]): Promise<Trace[]> {
    return this.all(rows.map((row) => this.queue.add(() => this.scoreRow(iteration, candidate, row))));
  }

  /** Runs a candidate on those of the rows that it has no result for. */
  async cover(iteration: number, candidate: Candidate, rows: readonly Row[]): Promise<void> {
    const { cells } = this.current(candidate);
    await this.score(
      iteration,
      candidate,
      rows.filter(({ id }) => !cells.has(id)),
    );
  }

  /** One call of the verdict. It is recorded where the search never looks. */
  test(candidate: Candidate, row: Row, mayStart: () => boolean): Promise<Outcome | undefined> {
    return this.queue.add(async () => {
      if (!mayStart()) return undefined;
      const sealed = this.state.setup?.basis === "sealed";
      const outcome = await this.call(candidate, row, {
        ...this.contextFor(0),
        iteration: this.state.iterations.length,
        sealed,
      });
      this.emit({ type: "tested", candidateId: candidate.id, row, outcome });
      return outcome;
    });
  }

  /** Like `Promise.all`, but when the budget ends, calls in flight are paid for: it lets them be recorded. */
  async all<T>(work: readonly Promise<T>[]): Promise<T[]> {
    const watched = work.map((one) =>
      one.catch((error: unknown) => {
        if (!(error instanceof BudgetSpent)) this.breakdown.abort(error);
      }),
    );
    await Promise.all(watched);
    this.signal.throwIfAborted();
    return Promise.all(work);
  }

  /** Throws when nothing at all has been scored, so that a broken evaluator never reads as "no improvement". */
  requireAnyScore(): void {
    if (this.state.lowestScore !== undefined) return;
    throw new Problem("system", `The evaluator failed on every call. ${this.lastFailure}`, {
      action: "editSetting",
      path: ["gepa.evaluators"],
    });
  }

  private async scoreRow(iteration: number, candidate: Candidate, row: Row): Promise<Trace> {
    try {
      const first = await this.evaluate(iteration, candidate, row);
      const retry = first.status === "failed" && this.budget.callsLeft() > 0;
      const outcome = retry ? await this.evaluate(iteration, candidate, row) : first;
      if (this.state.usage.failedCalls >= HOPELESS_FAILURES) this.requireAnyScore();
      return { row, outcome };
    } catch (error) {
      // Here and not later, so that the next row in the queue doesn't start.
      if (!(error instanceof BudgetSpent)) this.breakdown.abort(error);
      throw error;
    }
  }

  private async evaluate(iteration: number, candidate: Candidate, row: Row): Promise<Outcome> {
    const outcome = await this.call(candidate, row, this.contextFor(iteration));
    if (!this.lastUses.has(row.id)) this.emit({ type: "rowUsed", row });
    this.lastUses.set(row.id, this.state.usage.evaluatorCalls);
    this.emit({ type: "evaluated", iteration, candidateId: candidate.id, rowId: row.id, outcome });

    const key = `${candidate.id} ${row.id}`;
    if (candidate.origin === "trial" || isPerfect(this.state, scoreIn(outcome))) this.shortfalls.delete(key);
    else this.shortfalls.set(key, outcome);
    if (outcome.status === "failed") this.lastFailure = outcome.error;
    return outcome;
  }

  private async call(candidate: Candidate, row: Row, context: CallContext): Promise<Outcome> {
    this.signal.throwIfAborted();
    this.budget.takeCall();
    try {
      return await this.options.evaluator.evaluate(candidate.components, row, context);
    } catch (error) {
      if (error instanceof BudgetSpent) this.budget.returnCall();
      else this.emit({ type: "abandoned" });
      throw error;
    }
  }

  contextFor(iteration: number): CallContext {
    const { budget } = this;
    return {
      iteration,
      signal: this.signal,
      meter: {
        limitsCost: budget.limitsCost,
        reserve: (role, worstCase) => budget.reserve(role, worstCase, iteration),
      },
      warn: (message) => this.emit({ type: "warned", message }),
    };
  }
}
