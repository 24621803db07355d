import type { CallContext } from "../ledger/calls";
import type { Reply, ToolCall } from "../models/chatModel";
import type { Components, Outcome, Step } from "../record/events";
import type { Row } from "../record/row";
import type { RecordedStep } from "../recording/transcript";
import type { Copy } from "./workspace/workspaceCopies";

/** Raise it if any output could get another score, whatever the scorer. For one scorer, see `Scorer.revisions`. */
export const SCORERS_VERSION = "1";

export type Scored = Extract<Outcome, { status: "scored" }>;

/** Runs a candidate on a row, and leaves the scoring to others. */
export interface Answerer {
  /** Throws `RowFailed`. */
  answer(components: Components, row: Row, context: CallContext): Promise<Answer>;
}

export interface Answer extends Reply {
  diagnostics?: Record<string, string>;
  taken?: Taken;
  /** Those of `taken`, with the prompts found in them. */
  steps?: Step[];
  /** Tool calls that its steps or its text already show. They count where the program reports no `toolCalls`. */
  seenCalls?: ToolCall[];
  /** Where the program worked, as it left it. Whoever asked for the answer gives it back. */
  copy?: Copy;
}

export type TakenStep = RecordedStep;

/** A program's steps, as they came. */
export interface Taken {
  steps: readonly TakenStep[];
  /** Its recorded model calls, which show all that it sent. They are `steps` too, unless it reported its own. */
  recordedSteps?: readonly TakenStep[];
}

export type Graded = Outcome & { taken?: Taken };

/** One of a task's evaluators. Those that judge an output share a single answer. */
export interface Scorer {
  readonly range?: [lowest: number, highest: number];
  readonly isSpeed?: true;
  /**
   * Each of its rules that has changed since the first release, with its version, as in `number.2`. Raise one
   * whenever the same output could get another score, so that old and new scores are never mixed.
   */
  readonly revisions?: readonly string[];
  /** Whether today's rules are known to give a score that earlier ones gave. It spends nothing. */
  stillGives?(row: Row, saved: Scored): Promise<boolean>;
  /** May throw `RowFailed`. */
  evaluate(components: Components, row: Row, context: CallContext, answer?: Answer): Promise<Graded>;
}

/** This row could not be scored, which is not the same as a wrong answer. */
export class RowFailed extends Error {}

/** The program that does the task crashed or timed out, which is as bad as a wrong answer. */
export class Crashed extends RowFailed {
  constructor(
    message: string,
    readonly taken?: Taken,
  ) {
    super(message);
  }
}

/** An answer as people and models read it: its text, and then its tool calls. */
export function answerText({ text, toolCalls = [] }: Answer): string {
  return [text, ...toolCalls.map((call) => `Calls ${call.name}(${call.arguments})`)]
    .filter(Boolean)
    .join("\n");
}

/** The answer of which this is the `answerText`. */
export function answerIn(output: string): Answer {
  const [text = "", ...parts] = output.split(/(?:^|\n)Calls ([^\s(]+)\(/);
  const toolCalls = parts.flatMap((name, at) =>
    at % 2 === 0 ? { name, arguments: parts[at + 1]?.slice(0, -1) ?? "" } : [],
  );
  return { text, toolCalls, cutOff: false };
}
