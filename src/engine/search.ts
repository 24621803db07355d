import PQueue from "p-queue";
import { Budget, BudgetSpent } from "../ledger/budget";
import type { CallContext, Evaluator, Reflection, Trace } from "../ledger/calls";
import { Outage, Problem } from "../problem";
import type {
  Candidate,
  Components,
  Limits,
  Outcome,
  RunEvent,
  TimedEvent,
  Proposal,
} from "../record/events";
import { candidateIn } from "../record/lookup";
import { reduce } from "../record/reduce";
import type { Row } from "../record/row";
import { leaderOf } from "../record/scores";
import { EMPTY_STATE, type RunState, type ScoredCandidate } from "../record/state";
import { Notes } from "./notes";
import type { Past } from "./past";
import type { Guard } from "./ports";

export interface SearchOptions {
  evaluator: Evaluator;
  guard: Guard;
  limits: Limits;
  concurrency: number;
  signal: AbortSignal;
  now: () => number;
  onEvent: (event: TimedEvent, state: RunState) => void;
  past?: Past;
}

/** The user has paused the run. */
export class Paused extends Error {}

/** With this many failures and no score at all, it is the evaluator that is broken and not a candidate. */
const HOPELESS_FAILURES = 12;

/** What every part works with: the state so far, the budget, and paid calls that record themselves. */
export class Search {
  /** What the search goes by. It lags behind the record only while a resumed run repeats its unfinished steps. */
  state: RunState;
  /** The run as its journal has it. */
  record: RunState;
  /** Once it is set, no call starts. Those in flight are paid for, so they may finish. */
  pause?: Paused | Outage;
  readonly budget: Budget;
  readonly signal: AbortSignal;
  private readonly queue: PQueue;
  private readonly breakdown = new AbortController();
  private readonly notes: Notes;
  private readonly knownRows: Set<string>;
  private readonly counts = { c: 0, t: 0 };

  constructor(private readonly options: SearchOptions) {
    const { past, limits } = options;
    this.state = past?.state ?? EMPTY_STATE;
    this.record = past?.record ?? EMPTY_STATE;
    this.notes = past?.notes ?? new Notes();
    this.knownRows = new Set(this.record.rows.map(({ id }) => id));
    for (const { origin } of this.record.candidates) this.counts[seriesOf(origin)]++;
    this.budget = new Budget(limits, (role, spend, iteration) =>
      this.emit({ type: "spent", role, spend, iteration }),
    );
    this.budget.restore(this.record.usage.evaluatorCalls, past?.bills ?? []);
    this.budget.credit = past?.credit ?? 0;
    this.queue = new PQueue({ concurrency: options.concurrency });
    this.signal = AbortSignal.any([options.signal, this.breakdown.signal]);
  }

  get past(): Past | undefined {
    return this.options.past;
  }

  get leader(): ScoredCandidate {
    return this.current(leaderOf(this.state));
  }

  get seed(): ScoredCandidate {
    return this.current(this.state.candidates[0]);
  }

  /** The candidate with its results as they are now. */
  current(candidate: Pick<Candidate, "id"> | undefined): ScoredCandidate {
    const found = candidateIn(this.state, candidate?.id);
    if (!found) throw new Error("The run has no such candidate.");
    return found;
  }

  lastUse(row: Row): number {
    return this.notes.lastUses.get(row.id) ?? -1;
  }

  shortfall(candidate: Candidate, row: Row): Outcome | undefined {
    return this.notes.shortfall(candidate.id, row.id);
  }

  /** @param isRecorded the journal has had it since before a resume */
  emit(event: RunEvent, isRecorded = false): void {
    const timed = { at: this.options.now(), event };
    const isLevel = this.state === this.record;
    this.state = reduce(this.state, timed);
    if (isRecorded) return;
    this.record = isLevel ? this.state : reduce(this.record, timed);
    this.options.onEvent(timed, this.record);
  }

  /** Ends the repeating of unfinished steps. What they paid for and didn't need again still counts. */
  catchUp(): void {
    this.state = this.record;
    this.budget.credit = 0;
    for (const event of this.past?.settle() ?? [])
      if (event.type === "evaluated") this.notes.add(this.state, event);
  }

  addCandidate(iteration: number, made: Omit<Candidate, "id">): Candidate {
    const series = seriesOf(made.origin);
    const candidate = {
      id: this.past?.idOf(iteration, made) ?? `${series}${this.counts[series]++}`,
      ...made,
    };
    this.emit({ type: "proposed", iteration, candidate });
    return candidate;
  }

  /** @param subject tells this request from the iteration's others */
  async reflect(
    iteration: number,
    subject: string,
    ask: (context: CallContext) => Promise<Reflection>,
  ): Promise<Proposal> {
    const paid = this.past?.recall("reflected", iteration, subject);
    if (paid?.proposal) {
      this.emit(paid, true);
      return paid.proposal;
    }
    this.requireGoing();
    const reflection = await ask(this.contextFor(iteration));
    this.emit({ type: "reflected", iteration, subject, ...reflection });
    return reflection.proposal;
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
      const paid = this.recall("tested", candidate, row);
      if (!paid && !mayStart()) return undefined;
      const outcome = paid ?? (await this.callForTest(candidate, row));
      this.emit({ type: "tested", candidateId: candidate.id, row, outcome }, paid !== undefined);
      return outcome;
    });
  }

  /** Like `Promise.all`, but at a pause or the budget's end it lets the calls in flight be recorded. */
  async all<T>(work: readonly Promise<T>[]): Promise<T[]> {
    await Promise.all(work.map((one) => one.catch((error: unknown) => this.notice(error))));
    this.signal.throwIfAborted();
    return Promise.all(work);
  }

  /** Throws when nothing at all has been scored, so that a broken evaluator never reads as "no improvement". */
  requireAnyScore(): void {
    if (this.state.lowestScore !== undefined) return;
    throw new Problem("system", `The evaluator failed on every call. ${this.notes.lastFailure}`, {
      action: "editSetting",
      path: ["gepa.evaluators"],
    });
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

  private async scoreRow(iteration: number, candidate: Candidate, row: Row): Promise<Trace> {
    try {
      const first = await this.evaluate(iteration, candidate, row);
      const retry = first.status === "failed" && this.budget.callsLeft() > 0;
      const outcome = retry ? await this.evaluate(iteration, candidate, row) : first;
      if (this.state.usage.failedCalls >= HOPELESS_FAILURES) this.requireAnyScore();
      return { row, outcome };
    } catch (error) {
      // Here and not later, so that the next row in the queue doesn't start.
      this.notice(error);
      throw error;
    }
  }

  private async evaluate(iteration: number, candidate: Candidate, row: Row): Promise<Outcome> {
    const paid = this.recall("evaluated", candidate, row);
    const outcome = paid ?? (await this.call(candidate, row, this.contextFor(iteration)));
    if (!this.knownRows.has(row.id)) this.emit({ type: "rowUsed", row });
    this.knownRows.add(row.id);
    const event = {
      type: "evaluated",
      iteration,
      candidateId: candidate.id,
      rowId: row.id,
      outcome,
    } as const;
    this.emit(event, paid !== undefined);
    this.notes.add(this.state, event);
    return outcome;
  }

  private recall(type: "evaluated" | "tested", candidate: Candidate, row: Row): Outcome | undefined {
    const paid = this.past?.recall(type, candidate.id, row.id);
    if (paid) this.budget.credit--;
    return paid?.outcome;
  }

  private async call(candidate: Candidate, row: Row, context: CallContext): Promise<Outcome> {
    this.requireGoing();
    this.budget.takeCall();
    try {
      return await this.options.evaluator.evaluate(candidate.components, row, context);
    } catch (error) {
      if (error instanceof BudgetSpent || error instanceof Outage) this.budget.returnCall();
      else this.emit({ type: "abandoned" });
      throw error;
    }
  }

  /** A service's own words may quote the row, so a sealed call's errors keep only ours, which come first. */
  private callForTest(candidate: Candidate, row: Row): Promise<Outcome> {
    const { setup, iterations } = this.state;
    const sealed = setup?.basis === "sealed";
    const safe = (message: string): string => (sealed ? message.replace(/: [^]*/, ".") : message);
    const context = {
      ...this.contextFor(0),
      iteration: iterations.length,
      sealed,
      warn: (message: string) => this.emit({ type: "warned", message: safe(message) }),
    };
    return this.call(candidate, row, context).catch((error: unknown) => {
      if (error instanceof Problem) error.message = safe(error.message);
      throw error;
    });
  }

  private requireGoing(): void {
    this.signal.throwIfAborted();
    if (this.pause) throw this.pause;
  }

  private notice(error: unknown): void {
    if (error instanceof Outage || error instanceof Paused) this.pause ??= error;
    else if (!(error instanceof BudgetSpent)) this.breakdown.abort(error);
  }
}

function seriesOf(origin: Candidate["origin"]): "c" | "t" {
  return origin === "trial" ? "t" : "c";
}
