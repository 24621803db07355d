import type { CallContext } from "../ledger/calls";
import type { Reply } from "../models/chatModel";
import type { Components, Outcome } from "../record/events";
import type { Row } from "../record/row";

/** Raise it whenever the same output could get another score, so that old and new scores are never mixed. */
export const SCORERS_VERSION = "1";

/** Runs a candidate on a row, and leaves the scoring to others. */
export interface Answerer {
  /** Throws `RowFailed`. */
  answer(components: Components, row: Row, context: CallContext): Promise<Answer>;
}

export interface Answer extends Reply {
  diagnostics?: Record<string, string>;
}

/** One of a task's evaluators. Those that judge an output share a single answer. */
export interface Scorer {
  readonly range?: [lowest: number, highest: number];
  readonly isSpeed?: true;
  /** May throw `RowFailed`. */
  evaluate(components: Components, row: Row, context: CallContext, answer?: Answer): Promise<Outcome>;
}

/** This row could not be scored, which is not the same as a wrong answer. */
export class RowFailed extends Error {}

/** An answer as people and models read it: its text, and then its tool calls. */
export function answerText({ text, toolCalls = [] }: Answer): string {
  return [text, ...toolCalls.map((call) => `Calls ${call.name}(${call.arguments})`)]
    .filter(Boolean)
    .join("\n");
}
