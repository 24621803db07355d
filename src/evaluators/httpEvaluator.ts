import type { CallContext } from "../ledger/calls";
import { CRASH_STATUSES, Failure } from "../ledger/failure";
import { Caller, type Billed } from "../ledger/retries";
import { rootMessage, waitOf } from "../models/failures";
import { Outage, Problem } from "../problem";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { clip } from "../text/clip";
import { failedCommand, readCommandOutput, resultIn, withinRange } from "./commandOutput";
import type { Ran } from "./programs/programCaller";
import { reportIn } from "./programs/report";
import { answerFrom, withReport } from "./programs/results";
import { requestJson } from "./protocol";
import type { Answer, Answerer, Graded, Scorer } from "./scorer";
import { MOST_OUTPUT_MEGABYTES } from "./shell";

export interface Service {
  url: string;
  key?: string;
  timeoutSeconds: number;
  range?: [number, number];
}

/** A 500 is not among these: a candidate that crashes the service must lose its row. */
const BUSY = [408, 429, 502, 503, 504];
const MISDIRECTED = [401, 403, 404, 405];
const SHOWN_BODY = 600;

/** Scores or answers on a service that takes the candidate and the row in a POST. */
export class HttpEvaluator implements Scorer, Answerer {
  readonly range?: [number, number];
  private readonly who: string;
  private readonly caller: Caller;
  /** The last request that it served, which can show that it is still up. */
  private answered?: string;

  constructor(private readonly service: Service) {
    this.range = service.range;
    this.who = `The evaluator at ${new URL(service.url).origin}`;
    this.caller = new Caller("evaluator", this.who);
  }

  async evaluate(components: Components, row: Row, context: CallContext, answer?: Answer): Promise<Graded> {
    const ran = await this.ask(requestJson({ components, row, answer }, context), context);
    const { stdout, failure } = ran;
    const outcome = failure
      ? failedCommand(failure, stdout, "")
      : readCommandOutput(stdout, "", "The service").outcome;
    return withReport(withinRange(outcome, this.range), ran);
  }

  async answer(components: Components, row: Row, context: CallContext): Promise<Answer> {
    return answerFrom(await this.ask(requestJson({ components, row }, context), context), false);
  }

  private async ask(body: string, context: CallContext): Promise<Ran> {
    const { answered } = this;
    const probe =
      answered === undefined
        ? undefined
        : { forecast: undefined, send: () => this.post(answered, context.signal) };
    try {
      const ran = await this.caller.call(context, undefined, () => this.post(body, context.signal), probe);
      if (!ran.failure) this.answered = body;
      return ran;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === "bad-request")
        return failed(`The service always fails on this row: ${error.message}`).result;
      const remedy = { action: "editSetting", path: ["gepa.evaluators"] } as const;
      throw error.mayPass
        ? new Outage(`${this.who} gave no answer: ${error.message}`, remedy)
        : new Problem("system", `${this.who} refused the call: ${error.message}`, remedy);
    }
  }

  private async post(body: string, stop: AbortSignal): Promise<Billed<Ran>> {
    const { url, key, timeoutSeconds } = this.service;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), timeoutSeconds * 1000);
    try {
      const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
      // A redirect would send the rows to an address that nobody approved.
      const signal = AbortSignal.any([stop, late.signal]);
      const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
      const { status } = response;
      const text = await textOf(response);
      if (text === undefined) return failed(`The service sent more than ${MOST_OUTPUT_MEGABYTES} MB.`);

      const message = `status ${status}. ${clip(text, SHOWN_BODY)}`.trim();
      if (BUSY.includes(status))
        throw new Failure("transient", message, {
          maybeRequest: CRASH_STATUSES.includes(status),
          retryAfterMs: waitOf(response.headers.get("retry-after") ?? ""),
        });
      if (MISDIRECTED.includes(status) || (status >= 300 && status < 400))
        throw new Failure("missing", message);
      if (!response.ok) return failed(`The service answered with status ${status}.`, text);
      const report = reportIn(resultIn(text));
      return { result: { stdout: text, stderr: "", report }, spend: report.spend };
    } catch (error) {
      if (late.signal.aborted) return failed(`The service had not answered after ${timeoutSeconds} s.`);
      throw error instanceof Failure ? error : new Failure("transient", rootMessage(error));
    } finally {
      clearTimeout(timer);
    }
  }
}

function failed(failure: string, stdout = ""): Billed<Ran> {
  const spend = { cost: null };
  return { result: { stdout, stderr: "", failure, report: { spend } }, spend };
}

/** Undefined if it is too long. */
async function textOf({ body }: Response): Promise<string | undefined> {
  let text = "";
  for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += part;
    if (text.length > MOST_OUTPUT_MEGABYTES * 1e6) return undefined;
  }
  return text;
}
