import type { Outcome, RunEvent } from "../record/events";
import type { Row } from "../record/row";

/** A run of crashes that is less likely than this, by the program's own record, is looked into. */
const SUSPICIOUS = 0.05;
/** The accepted chance of pausing a run whose program only crashes at random. */
const FALSE_ALARM = 0.001;

/** Tells a program that has broken, as under a rate limit, from one that crashes on some rows or with some texts. */
export class Crashes {
  /** A call that ran to its end. If it no longer does, neither a row nor a text is to blame. */
  worked?: { candidateId: string; row: Row };
  private calls = 0;
  private crashes = 0;
  private inARow = 0;
  private newestRow?: Row;
  private checking?: Promise<Outcome | undefined>;

  get areAll(): boolean {
    return this.calls > 0 && this.crashes === this.calls;
  }

  /** It must hear every event of the run, so that it knows as much after a resume. */
  hear(event: RunEvent): void {
    if (event.type === "rowUsed") this.newestRow = event.row;
    if (event.type !== "evaluated" && event.type !== "tested") return;
    const { crashed = false, status } = event.outcome;
    this.calls++;
    this.crashes += Number(crashed);
    this.inARow = crashed ? this.inARow + 1 : 0;
    if (event.type === "evaluated" && status === "scored" && !crashed && this.newestRow?.id === event.rowId)
      this.worked = { candidateId: event.candidateId, row: this.newestRow };
  }

  /**
   * Call it on a crash. Resolves to how the call that had worked now ends, if that crashes too often for chance.
   * @param runAgain makes that call
   */
  async check(runAgain: () => Promise<Outcome>): Promise<Outcome | undefined> {
    // The crashes under suspicion are no part of the record.
    const [crashes, calls] = [this.crashes - this.inARow, this.calls - this.inARow];
    if (!this.worked || (crashes / calls) ** (this.inARow + 1) >= SUSPICIOUS) return undefined;
    const tries = Math.ceil(Math.log(FALSE_ALARM) / Math.log((crashes + 1) / (calls + 2)));
    const tryAll = async (): Promise<Outcome | undefined> => {
      for (let count = 1; ; count++) {
        const outcome = await runAgain();
        if (!outcome.crashed) this.inARow = 0;
        if (!outcome.crashed || count >= tries) return outcome.crashed ? outcome : undefined;
      }
    };
    return (this.checking ??= tryAll().finally(() => (this.checking = undefined)));
  }
}

/** How a call that crashed or failed says that it did. */
export function causeOf(outcome: Outcome): string {
  return outcome.status === "failed" ? outcome.error : (outcome.diagnostics.Error ?? "");
}
