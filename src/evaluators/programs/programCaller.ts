import type { CallContext, Meter } from "../../ledger/calls";
import { Failure } from "../../ledger/failure";
import { Caller, type Billed } from "../../ledger/retries";
import { Outage } from "../../problem";
import type { Recorded } from "../../recording/recorder";
import { clip } from "../../text/clip";
import { plain } from "../commandOutput";
import type { ShellResult } from "../shell";
import type { Report } from "./report";

/** One run of a program, however it is reached. */
export interface Ran extends Omit<ShellResult, "seconds"> {
  report: Report;
  recorded?: Recorded;
}

/** `EX_TEMPFAIL` of sysexits.h. */
export const TRY_LATER = 75;
const SHOWN_CHARACTERS = 600;

/** Each recorded call reserves for itself, and would wait for ever behind a reservation for the whole program. */
const UNMETERED: Meter = {
  reserve: () =>
    Promise.resolve({ settle: () => undefined, abandon: () => undefined, release: () => undefined }),
};

/** Runs a program on the budget, and again after a wait while it or its provider says to try later. */
export class ProgramCaller {
  private readonly caller: Caller;

  constructor(
    private readonly who: string,
    private readonly isRecorded: boolean,
  ) {
    this.caller = new Caller("evaluator", who);
  }

  async call(context: CallContext, run: () => Promise<Ran>): Promise<Ran> {
    let ran: Ran | undefined;
    let thrown: unknown;
    const send = async (): Promise<Billed<undefined>> => {
      const started = performance.now();
      // A program that was cut off has run, so its call is settled before the error goes on.
      ran = await run().catch((error: unknown) => void (thrown = error));
      const spend = ran?.report.spend ?? { cost: null };
      if (ran?.recorded) await this.billTheRest(ran, ran.recorded, context);
      if (ran?.recorded?.steps.length) {
        const { cost, isPriced, tokens } = ran.recorded;
        const seconds = (performance.now() - started) / 1000;
        context.onUse?.({ seconds, tokens, ...(isPriced && { cost: Math.max(cost, spend.cost ?? 0) }) });
      }
      const wait = ran && reasonToWait(ran);
      if (wait) throw new Failure("transient", wait.message, { spend, retryAfterMs: wait.retryAfterMs });
      return { result: undefined, spend };
    };
    try {
      await this.caller.call(this.isRecorded ? { ...context, meter: UNMETERED } : context, undefined, send);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Outage(`${this.who} can't go on for now: ${error.message}`);
    }
    if (!ran) throw thrown;
    return ran;
  }

  /** What the program says that it spent, beyond the calls that were billed as they passed. */
  private async billTheRest(
    { report: { spend } }: Ran,
    recorded: Recorded,
    context: CallContext,
  ): Promise<void> {
    const sawNone = recorded.steps.length === 0;
    if (sawNone && !context.sealed)
      context.warn(
        "No model call of the program was recorded, so its steps and its cost are unknown. It must take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL, as the official SDKs do.",
      );
    const rest = (spend.cost ?? 0) - recorded.cost;
    if (sawNone || rest > 0)
      (await context.meter.reserve("evaluator", 0)).settle(sawNone ? spend : { cost: rest });
  }
}

/** A program may also hide its provider's refusal behind an answer of its own, which says nothing of the prompt. */
function reasonToWait({
  exitCode,
  stdout,
  stderr,
  recorded,
}: Ran): Pick<Failure, "message" | "retryAfterMs"> | undefined {
  if (recorded?.unserved) return recorded.unserved;
  if (exitCode !== TRY_LATER) return undefined;
  const said = clip(plain(stderr) || plain(stdout), SHOWN_CHARACTERS);
  return { message: `it exited with code ${TRY_LATER}, which means "try later". ${said}`.trim() };
}
