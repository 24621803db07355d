import PQueue from "p-queue";
import { Problem } from "../problem";
import { Budget, BudgetSpent } from "./budget";
import type { Candidate, Components, Limits, Outcome, RunEvent, TimedEvent } from "./events";
import type { CallContext, Evaluator, Proposal, Reflection, Trace } from "./ports";
import type { Row } from "./row";
import { EMPTY_STATE, reduce, type RunState } from "./state";

export interface SearchOptions {
  evaluator: Evaluator;
  limits: Limits;
  concurrency: number;
  signal: AbortSignal;
  now: () => number;
  onEvent: (event: TimedEvent, state: RunState) => void;
}

/** With this many failures and no score at all, it is the evaluator that is broken and not a candidate. */
const HOPELESS_FAILURES = 12;

/** What every strategy works with: the state so far, the budget, and paid calls that record themselves. */
export class Search {
  state = EMPTY_STATE;
  readonly budget: Budget;
  private readonly queue: PQueue;
  private readonly usedRowIds = new Set<string>();
  private readonly breakdown = new AbortController();
  private readonly signal: AbortSignal;
  private lastFailure = "";

  constructor(private readonly options: SearchOptions) {
    this.budget = new Budget(options.limits, (role, spend) => this.emit({ type: "spent", role, spend }));
    this.queue = new PQueue({ concurrency: options.concurrency });
    this.signal = AbortSignal.any([options.signal, this.breakdown.signal]);
  }

  emit(event: RunEvent): void {
    const timed = { at: this.options.now(), event };
    this.state = reduce(this.state, timed);
    this.options.onEvent(timed, this.state);
  }

  addCandidate(iteration: number, components: Components, parents: string[]): Candidate {
    const candidate = { id: `c${this.state.candidates.length}`, components, parents };
    this.emit({ type: "proposed", iteration, candidate });
    return candidate;
  }

  async reflect(iteration: number, ask: (context: CallContext) => Promise<Reflection>): Promise<Proposal> {
    this.signal.throwIfAborted();
    const { request, reply, proposal } = await ask(this.contextFor(iteration));
    this.emit({ type: "reflected", iteration, request, reply });
    return proposal;
  }

  /** Runs a candidate afresh on rows, concurrently. Traces come in the order of the rows, never of arrival. */
  async score(iteration: number, candidate: Candidate, rows: readonly Row[]): Promise<Trace[]> {
    const traces = rows.map((row) => this.queue.add(() => this.scoreRow(iteration, candidate, row)));
    // When the budget ends, calls in flight are already paid for: let them finish and be recorded.
    await Promise.allSettled(traces);
    this.signal.throwIfAborted();
    return Promise.all(traces);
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
      if (!(error instanceof BudgetSpent)) this.breakdown.abort(error);
      throw error;
    }
  }

  private async evaluate(iteration: number, candidate: Candidate, row: Row): Promise<Outcome> {
    this.signal.throwIfAborted();
    this.budget.takeCall();
    if (!this.usedRowIds.has(row.id)) this.emit({ type: "rowUsed", row });
    this.usedRowIds.add(row.id);

    const call = { iteration, candidateId: candidate.id, rowId: row.id };
    const outcome = await this.options.evaluator
      .evaluate(candidate.components, row, this.contextFor(iteration))
      .catch((error: unknown) => {
        if (this.signal.aborted) this.emit({ type: "abandoned", ...call });
        throw error;
      });
    if (outcome.status === "failed") this.lastFailure = outcome.error;
    this.emit({ type: "evaluated", ...call, outcome });
    return outcome;
  }

  private contextFor(iteration: number): CallContext {
    return {
      iteration,
      signal: this.signal,
      meter: this.budget,
      warn: (message) => this.emit({ type: "warned", message }),
    };
  }
}
