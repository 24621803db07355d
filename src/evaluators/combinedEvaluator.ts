import { withoutColumn } from "../datasets/columns";
import type { CallContext, Evaluator, Meter } from "../ledger/calls";
import { RequestRefused } from "../models/chatModel";
import { sum } from "../record/arithmetic";
import { lengthOf } from "../record/components";
import type { Components, Outcome } from "../record/events";
import type { Row } from "../record/row";
import { clip } from "../text/clip";
import { digest } from "../text/digest";
import { KEPT_CHARACTERS } from "./commandOutput";
import { Tracer } from "./programs/tracer";
import {
  answerText,
  Crashed,
  RowFailed,
  type Answer,
  type Answerer,
  type Graded,
  type Scored,
  type Scorer,
  type Taken,
} from "./scorer";

export const MEASURES = ["length", "cost", "latency"] as const;
export type Measure = (typeof MEASURES)[number];

export interface Part {
  name: string;
  weight: number;
  scorer: Scorer;
  judgesOutput: boolean;
  /** It is the user's own code, and neither a check nor a critic. */
  isProgram?: boolean;
}

const CUT_OFF = "The output was cut off at its length limit.";

/** A task's evaluators as one: the weighted mean of their scores. If any of them fails, the row fails. */
export class CombinedEvaluator implements Evaluator {
  readonly range?: [number, number];
  readonly isSpeed?: true;

  constructor(
    private readonly parts: readonly Part[],
    private readonly answerer: Answerer | undefined,
    private readonly measures: readonly Measure[] = [],
    /** Of all that runs here, only the user's own scoring programs are given it. */
    private readonly feedbackColumn?: string,
    private readonly tracer = new Tracer(),
  ) {
    if (parts.every(({ scorer }) => scorer.isSpeed)) this.isSpeed = true;
    const ranges = parts.flatMap(({ scorer }) => (scorer.range ? [scorer.range] : []));
    if (ranges.length === parts.length)
      this.range = [
        this.meanOf(ranges.map(([lowest]) => lowest)),
        this.meanOf(ranges.map(([, highest]) => highest)),
      ];
  }

  get revisions(): string[] {
    return [...new Set(this.parts.flatMap(({ scorer }) => scorer.revisions ?? []))].sort();
  }

  /** Whether each part whose rules have changed is known to give its part of a saved outcome still. */
  async stillGives(row: Row, saved: Scored): Promise<boolean> {
    for (const { name, scorer } of this.parts.filter(({ scorer }) => scorer.revisions?.length)) {
      const own = this.parts.length > 1 ? partOf(saved, name) : saved;
      if (!(await scorer.stillGives?.(row, own))) return false;
    }
    return true;
  }

  async evaluate(components: Components, whole: Row, context: CallContext): Promise<Outcome> {
    const row = withoutColumn(whole, this.feedbackColumn);
    // A kept reply costs nothing and takes no time, which says nothing of the candidate.
    const isGauged = this.measures.some((name) => name !== "length");
    const gauge = new Gauge(isGauged ? { ...context, onReuse: undefined } : context);
    let answer: Answer | undefined;
    let shown: Pick<Outcome, "output" | "steps" | "sent"> = {};
    const traced = (taken: Taken | undefined): typeof shown =>
      taken ? this.tracer.read(taken, components) : {};
    try {
      const { answerer } = this;
      answer = answerer && (await gauge.read((gauged) => answerer.answer(components, row, gauged)));
      if (answer) {
        // Only a program's answer has diagnostics, and what it prints may be a log.
        const output = (answer.diagnostics ? digest : clip)(answerText(answer), KEPT_CHARACTERS);
        shown = { output, ...traced(answer.taken) };
        answer.steps ??= shown.steps;
      }
      const outcomes: Scored[] = [];
      for (const { name, scorer, judgesOutput, isProgram } of this.parts) {
        const evaluate = (given: CallContext): Promise<Graded> =>
          scorer.evaluate(
            components,
            isProgram ? whole : row,
            given,
            judgesOutput || isProgram ? answer : undefined,
          );
        // Another try may give another answer, and with it another request to a critic.
        const { taken, ...outcome }: Graded = await (answerer
          ? evaluate(context).catch(failedRow)
          : gauge.read(evaluate).catch(failedForGood));
        shown = {
          ...(outcome.output !== undefined && { output: outcome.output }),
          ...traced(taken),
          ...shown,
        };
        // Tests that hang or crash on what an agent has left are the agent's failure.
        if (outcome.status === "failed" && isProgram && answer?.copy)
          return { ...this.crashed(outcome.error), ...shown };
        if (outcome.status === "failed")
          return {
            ...outcome,
            ...shown,
            ...(isProgram && !scorer.isSpeed && { crashed: true }),
            error: this.parts.length > 1 ? `${name}: ${outcome.error}` : outcome.error,
          };
        outcomes.push(outcome);
      }
      return { ...this.joined(outcomes, answer, this.measured(components, gauge, context)), ...shown };
    } catch (error) {
      return error instanceof Crashed
        ? { ...this.crashed(error.message), ...traced(error.taken) }
        : failedForGood(error);
    } finally {
      answer?.copy?.giveBack();
    }
  }

  /** It gets no second try, which would flatter it. On an open scale no score is sure to be the worst, so it fails. */
  private crashed(message: string): Outcome {
    return this.range
      ? { status: "scored", score: this.range[0], diagnostics: { Error: message }, crashed: true }
      : { status: "failed", error: message, isLasting: true, diagnostics: {}, crashed: true };
  }

  private joined(
    outcomes: readonly Scored[],
    answer: Answer | undefined,
    measured: [string, number][],
  ): Scored {
    const named = this.parts.length > 1 ? this.parts.map(({ name }) => name) : [];
    const objectives = outcomes.flatMap(({ score, objectives = {} }, at): [string, number][] => {
      const name = named[at];
      if (name === undefined) return Object.entries(objectives);
      return [[name, score], ...prefixed(`${name}.`, objectives)];
    });
    const diagnostics = {
      ...answer?.diagnostics,
      ...Object.fromEntries(
        outcomes.flatMap((one, at) => prefixed(named[at] ? `${named[at]} ` : "", one.diagnostics)),
      ),
    };
    if (answer?.cutOff) diagnostics.feedback = [diagnostics.feedback, CUT_OFF].filter(Boolean).join(" ");
    const all = [...objectives, ...measured];
    return {
      status: "scored",
      score: this.meanOf(outcomes.map(({ score }) => score)),
      ...(all.length > 0 && { objectives: Object.fromEntries(all) }),
      diagnostics,
    };
  }

  /** Each is negated, since a higher objective is always the better one. */
  private measured(components: Components, gauge: Gauge, context: CallContext): [string, number][] {
    const values = { length: lengthOf(components), cost: gauge.cost, latency: gauge.seconds };
    return this.measures.flatMap((name): [string, number][] => {
      const value = values[name];
      if (value === null) context.warn("The cost of a call is unknown, so cost is no objective in this run.");
      return value === null ? [] : [[name, 0 - value]];
    });
  }

  private meanOf(scores: readonly number[]): number {
    if (this.parts.length === 1) return sum(scores);
    const weights = this.parts.map(({ weight }) => weight);
    return sum(scores.map((score, at) => score * (weights[at] ?? 0))) / sum(weights);
  }
}

/** What running a candidate costs and takes. Waits for the budget, and calls that had to be retried, are left out. */
class Gauge {
  cost: number | null = 0;
  seconds = 0;

  constructor(private readonly context: CallContext) {}

  read<T>(work: (context: CallContext) => Promise<T>): Promise<T> {
    const { meter } = this.context;
    const reserve: Meter["reserve"] = async (...asked) => {
      const reservation = await meter.reserve(...asked);
      const started = performance.now();
      return {
        ...reservation,
        settle: (spend) => {
          this.cost = this.cost === null || spend.cost === null ? null : this.cost + spend.cost;
          this.seconds += Math.round(performance.now() - started) / 1000;
          reservation.settle(spend);
        },
      };
    };
    return work({ ...this.context, meter: { reserve } });
  }
}

/** Any other error would fail every row, and so ends the run. */
function failedRow(error: unknown): Outcome {
  if (!(error instanceof RowFailed || error instanceof RequestRefused)) throw error;
  return { status: "failed", error: error.message, diagnostics: {} };
}

/** For a request that would be the same on another try. */
function failedForGood(error: unknown): Outcome {
  return { ...failedRow(error), ...(error instanceof RequestRefused && { isLasting: true }) };
}

/** What one of several parts gave, before `joined` named it. */
function partOf({ objectives = {}, diagnostics, ...saved }: Scored, name: string): Scored {
  const under = <T>(prefix: string, values: Record<string, T>): Record<string, T> =>
    Object.fromEntries(
      Object.entries(values).flatMap(([key, value]) =>
        key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [],
      ),
    );
  return {
    ...saved,
    score: objectives[name] ?? NaN,
    objectives: under(`${name}.`, objectives),
    diagnostics: under(`${name} `, diagnostics),
  };
}

function prefixed<T>(prefix: string, values: Record<string, T>): [string, T][] {
  return Object.entries(values).map(([name, value]) => [prefix + name, value]);
}
