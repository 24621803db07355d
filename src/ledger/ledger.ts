import { canBeMended, type Problem } from "../problem";
import type { Candidate, Limits, Proposal, Role, RunEvent, StopReason, TimedEvent } from "../record/events";
import { afterKill } from "../record/lostCalls";
import { reduce } from "../record/reduce";
import { EMPTY_STATE, type RunState } from "../record/state";
import { Budget, BudgetSpent } from "./budget";
import type { CallContext, Reflection } from "./calls";
import { Crashes } from "./crashes";
import { endingAfter, Paused, type RunResult } from "./endings";
import { Notes } from "./notes";
import type { Past } from "./past";

export interface LedgerOptions {
  limits: Limits;
  signal: AbortSignal;
  now: () => number;
  /** Gets each event before anyone else does. If it throws, the work stops. */
  journal?: { append(event: TimedEvent): void };
  onEvent?: (event: TimedEvent, state: RunState) => void;
  past?: Past;
  /** What the first reflection is expected to reserve. */
  firstReflection?: number;
}

/** The one account of a piece of paid work: its budget, its pause, its journal, and the state that they come to. */
export class Ledger {
  /** What the work goes by. It lags behind the record only while a resumed run repeats its unfinished steps. */
  state: RunState;
  /** The work as its journal has it. */
  record: RunState;
  /** Once it is set, no call starts. Those in flight are paid for, so they may finish. */
  pause?: Paused | Problem;
  readonly budget: Budget;
  readonly notes: Notes;
  readonly crashes: Crashes;
  /** Aborted by the user, by a journal that can't be written, or by a fault that would fail every call. */
  readonly signal: AbortSignal;
  private readonly stop: AbortSignal;
  private readonly unsaved = new AbortController();
  private readonly breakdown = new AbortController();
  private readonly counts = { c: 0, t: 0 };

  constructor(private readonly options: LedgerOptions) {
    const { past, limits } = options;
    this.state = past?.state ?? EMPTY_STATE;
    this.record = past?.record ?? EMPTY_STATE;
    this.notes = past?.notes ?? new Notes();
    this.crashes = past?.crashes ?? new Crashes();
    for (const { origin } of this.record.candidates) this.counts[seriesOf(origin)]++;
    this.budget = new Budget(this.record.setup?.limits ?? limits, (event) => {
      // What is in flight matters only after a kill, which only a journal outlives.
      if (options.journal ?? (event.type === "spent" || event.type === "lost")) this.emit(event);
    });
    this.budget.restore(afterKill(this.record), past?.bills ?? []);
    this.budget.credit = past?.credit ?? 0;
    this.budget.firstReflection = options.firstReflection ?? 0;
    this.stop = AbortSignal.any([options.signal, this.unsaved.signal]);
    this.signal = AbortSignal.any([options.signal, this.unsaved.signal, this.breakdown.signal]);
  }

  get past(): Past | undefined {
    return this.options.past;
  }

  get now(): () => number {
    return this.options.now;
  }

  /** Does the work. However that ends, the last event says so, and this doesn't throw. */
  async run(work: () => Promise<StopReason>): Promise<RunResult> {
    const result = await work().then(
      (stopReason) => ({ ending: { status: "finished", stopReason } as const }),
      (error: unknown) => endingAfter(error, this.stop),
    );
    this.emit({ type: "ended", ending: result.ending });
    return { ...result, state: this.record };
  }

  /** @param isRecorded the journal has had it since before a resume */
  emit(event: RunEvent, isRecorded = false): void {
    const timed = { at: this.options.now(), event };
    const isLevel = this.state === this.record;
    this.state = reduce(this.state, timed);
    if (isRecorded) return;
    this.crashes.hear(event);
    this.record = isLevel ? this.state : reduce(this.record, timed);
    try {
      // After one lost line, a later one would leave a gap.
      if (!this.unsaved.signal.aborted) this.options.journal?.append(timed);
    } catch (error) {
      this.unsaved.abort(error);
    }
    this.options.onEvent?.(timed, this.record);
  }

  warn(message: string): void {
    this.emit({ type: "warned", message });
  }

  /** Sees through the iterations that a resumed run had left open. `run` is given each that must go again. */
  async finishIterations(run: (iteration: number) => Promise<unknown>): Promise<void> {
    const reason = "The run was interrupted after this candidate was kept.";
    for (const iteration of this.past?.closed ?? [])
      this.emit({ type: "iterationEnded", iteration, result: "kept", reason });
    await this.all(this.past?.redone.map(run) ?? []);
    this.catchUp();
  }

  /** Ends the repeating of unfinished steps. What they paid for and didn't need again still counts. */
  catchUp(): void {
    this.state = this.record;
    this.budget.credit = this.budget.excused = 0;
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

  /** Asks the reflection model. @param subject tells this request from the iteration's others */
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
    // A seed's draft that could not be used must not come back.
    const mayReuse = iteration > 0 || this.state.usage.reflections === 0;
    const reflection = await ask(this.contextFor(iteration, mayReuse));
    this.emit({ type: "reflected", iteration, subject, ...reflection });
    return reflection.proposal;
  }

  /** Like `Promise.all`, but at a pause or the budget's end it lets the calls in flight be recorded. */
  async all<T>(work: readonly Promise<T>[]): Promise<T[]> {
    await Promise.all(work.map((one) => one.catch((error: unknown) => this.notice(error))));
    this.signal.throwIfAborted();
    return Promise.all(work);
  }

  /** What a model or an evaluator needs to make a call on this account. Its replies are fresh unless it `mayReuse`. */
  contextFor(iteration: number, mayReuse = false): CallContext {
    const { budget } = this;
    const onReuse = (role: Role): void => {
      budget.noteReuse(role);
      this.emit({ type: "reused", role });
    };
    return {
      iteration,
      signal: this.signal,
      meter: { reserve: (role, forecast) => budget.reserve(role, forecast, iteration) },
      warn: (message) => this.warn(message),
      onReuse: mayReuse ? onReuse : undefined,
    };
  }

  get isGoing(): boolean {
    return !this.signal.aborted && !this.pause;
  }

  requireGoing(): void {
    this.signal.throwIfAborted();
    if (this.pause) throw this.pause;
  }

  /** An outage or a refused key pauses the work, and any other fault but the budget's end stops it. */
  notice(error: unknown): void {
    if (canBeMended(error) || error instanceof Paused) this.pause ??= error;
    else if (!(error instanceof BudgetSpent)) this.breakdown.abort(error);
  }
}

function seriesOf(origin: Candidate["origin"]): "c" | "t" {
  return origin === "trial" ? "t" : "c";
}
