import PQueue from "p-queue";
import { canBeMended, Outage, Problem } from "../problem";
import type { Candidate, EventOf, Outcome } from "../record/events";
import { candidateIn } from "../record/lookup";
import type { Row } from "../record/row";
import { BudgetSpent } from "./budget";
import type { CallContext, Evaluator, Side, Trace } from "./calls";
import { causeOf } from "./crashes";
import type { Ledger } from "./ledger";
import { watchUse } from "./watchUse";

export interface ScoringOptions {
  evaluator: Evaluator;
  concurrency: number;
}

type Called = Pick<EventOf<"evaluated">, "outcome" | "use">;

/** With this many failures and no score at all, it is the evaluator that is broken and not a candidate. */
const HOPELESS_FAILURES = 12;

/** An evaluator's calls on a ledger. Each is counted against the budget and recorded as it returns. */
export class Scoring {
  readonly evaluator: Evaluator;
  /** Rows on which no kept reply may answer, for now. */
  freshRows: ReadonlySet<Row> = new Set();
  private readonly queue: PQueue;
  private readonly knownRows: Set<string>;

  constructor(
    readonly ledger: Ledger,
    { evaluator, concurrency }: ScoringOptions,
  ) {
    this.evaluator = evaluator;
    this.queue = new PQueue({ concurrency });
    this.knownRows = new Set(ledger.record.rows.map(({ id }) => id));
  }

  /** Runs a candidate afresh on rows, concurrently. Traces come in the order of the rows, never of arrival. */
  score(iteration: number, candidate: Candidate, rows: readonly Row[]): Promise<Trace[]> {
    return this.ledger.all(rows.map((row) => this.inTurn(() => this.scoreRow(iteration, candidate, row))));
  }

  /** Runs a candidate on those of the rows that it has no result for. */
  async cover(iteration: number, candidate: Candidate, rows: readonly Row[]): Promise<void> {
    const cells = candidateIn(this.ledger.state, candidate.id)?.cells;
    await this.score(
      iteration,
      candidate,
      rows.filter(({ id }) => !cells?.has(id)),
    );
  }

  /** One call, which is not tried again if the row fails. */
  async scoreOnce(iteration: number, candidate: Candidate, row: Row): Promise<Outcome> {
    const { ledger } = this;
    const paid = this.recall("evaluated", candidate, row);
    // A row is run again to get another answer.
    const isFresh = this.freshRows.has(row) || candidateIn(ledger.state, candidate.id)?.cells.has(row.id);
    const { outcome, use } =
      paid ?? (await this.call(candidate, row, ledger.contextFor(iteration, !isFresh)));
    if (!this.knownRows.has(row.id)) ledger.emit({ type: "rowUsed", row });
    this.knownRows.add(row.id);
    const event = {
      type: "evaluated",
      iteration,
      candidateId: candidate.id,
      rowId: row.id,
      outcome,
      ...(use && { use }),
    } as const;
    ledger.emit(event, paid !== undefined);
    ledger.notes.add(ledger.state, event);
    return outcome;
  }

  /** One call of the verdict. It is recorded where the search never looks. */
  test(candidate: Candidate, row: Row, mayStart: () => boolean, side?: Side): Promise<Outcome | undefined> {
    return this.inTurn(async () => {
      const paid = this.recall("tested", candidate, row);
      if (!paid && !mayStart()) return undefined;
      const { outcome, use } = paid ?? (await this.callForTest(candidate, row, side));
      this.ledger.emit(
        { type: "tested", candidateId: candidate.id, row, outcome, ...(use && { use }) },
        paid !== undefined,
      );
      return outcome;
    });
  }

  /** Waits its turn with the evaluations, so that it never disturbs one that measures time. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.add(work);
  }

  /** Throws when nothing at all has been scored, so that a broken evaluator never reads as "no improvement". */
  requireAnyScore(): void {
    const { state, notes, crashes } = this.ledger;
    if (state.lowestScore !== undefined && !crashes.areAll) return;
    throw new Problem("system", `The evaluator failed on every call. ${notes.lastFailure}`, {
      action: "editSetting",
      path: ["gepa.evaluators"],
    });
  }

  private async scoreRow(iteration: number, candidate: Candidate, row: Row): Promise<Trace> {
    const { ledger } = this;
    try {
      const first = await this.scoreOnce(iteration, candidate, row);
      const retry = first.status === "failed" && !first.isLasting && ledger.budget.callsLeft() > 0;
      const outcome = retry ? await this.scoreOnce(iteration, candidate, row) : first;
      if (ledger.state.usage.failedCalls >= HOPELESS_FAILURES) this.requireAnyScore();
      return { row, outcome };
    } catch (error) {
      // Here and not later, so that the next row in the queue doesn't start.
      ledger.notice(error);
      throw error;
    }
  }

  private recall(type: "evaluated" | "tested", candidate: Candidate, row: Row): Called | undefined {
    const paid = this.ledger.past?.recall(type, candidate.id, row.id);
    if (paid) this.ledger.budget.credit--;
    return paid;
  }

  private async call(candidate: Candidate, row: Row, given: CallContext): Promise<Called> {
    const { ledger } = this;
    ledger.requireGoing();
    ledger.budget.takeCall();
    try {
      const watch = watchUse({ ...given, row }, ledger.now);
      const outcome = await this.evaluator.evaluate(candidate.components, row, watch.context);
      if (outcome.crashed) await this.requireProgramWorks(given.iteration);
      return { outcome, use: watch.use() };
    } catch (error) {
      if (error instanceof BudgetSpent || canBeMended(error)) ledger.budget.returnCall();
      else ledger.emit({ type: "abandoned" });
      throw error;
    }
  }

  /** Pauses the work if a call that had worked crashes too. Like a provider's retries, that counts only as cost. */
  private async requireProgramWorks(iteration: number): Promise<void> {
    const { ledger } = this;
    const { candidateId, row } = ledger.crashes.worked ?? {};
    const candidate = candidateIn(ledger.record, candidateId);
    if (!candidate || !row) return;
    const broken = await ledger.crashes
      .check(() =>
        this.evaluator.evaluate(candidate.components, row, { ...ledger.contextFor(iteration), row }),
      )
      .catch((error: unknown) => {
        if (!(error instanceof BudgetSpent)) throw error;
      });
    if (broken) throw new Outage(`The program now fails on a call that it passed before: ${causeOf(broken)}`);
  }

  /** A service's own words may quote the row, so a sealed call's errors keep only ours, which come first. */
  private callForTest(candidate: Candidate, row: Row, side?: Side): Promise<Called> {
    const { ledger } = this;
    const { setup, iterations } = ledger.state;
    const sealed = setup?.basis === "sealed";
    const safe = (message: string): string => (sealed ? message.replace(/: [^]*/, ".") : message);
    const context = {
      ...ledger.contextFor(0),
      iteration: iterations.length,
      sealed,
      side,
      warn: (message: string) => ledger.warn(safe(message)),
    };
    return this.call(candidate, row, context).catch((error: unknown) => {
      if (error instanceof Problem) error.message = safe(error.message);
      throw error;
    });
  }
}
