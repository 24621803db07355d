import type { CallContext, Reflection, Trace } from "../ledger/calls";
import type { Components, Findings, Quote } from "../record/events";
import type { Row } from "../record/row";

/** The refusal of a reply that reached the model's limit. */
export const CUT_OFF = "The reply was cut off before its end.";

/** Writes the texts that the search tries. */
export interface Proposer {
  /** Looks things up, once, unless the run already knows them. Later proposals draw on what it returns. */
  research?(
    seed: Components,
    known: Findings | undefined,
    context: CallContext,
  ): Promise<Findings | undefined>;
  /** Writes a component's first text from the objective alone. */
  draft(component: string, lastRefusal: string | undefined, context: CallContext): Promise<Reflection>;
  revise(revision: Revision, context: CallContext): Promise<Reflection>;
  /** A way to ask which component is at fault, whose proposal is its name. Undefined if nothing would show that. */
  blame?(suspicion: Suspicion): ((context: CallContext) => Promise<Reflection>) | undefined;
  /** The parent with up to `most` of these rows as worked examples, at no cost. Undefined if none suits. */
  withExamples?(parent: Components, rows: readonly KnownRow[], most: number): Components | undefined;
  /** What the user should know, if most of these rows can't be examples. */
  warningOn?(rows: readonly KnownRow[]): string | undefined;
  /** The rows whose text these components hold, and the seed did not. */
  quotesIn?(components: Components): Quote[];
}

/** Says why a text may not be a candidate, before any evaluation is paid for. A draft has no parent. */
export type Guard = (
  components: Components,
  parent: Components | undefined,
  context: CallContext,
) => Promise<string | undefined>;

/** The rows that a reflection is shown. */
export interface Shown {
  /** The parent's own results. */
  traces: readonly Trace[];
  /** Rows that it was not run on. Their answers teach something too, and cost no call. */
  others?: readonly Row[];
}

export interface Revision extends Shown {
  parent: Components;
  component: string;
  /** The parent has this component rewritten, and not as the seed had it or with examples just added. */
  isRewrite?: boolean;
  /** Why the previous proposal could not be used, if it could not. */
  lastRefusal?: string;
  tried?: readonly Attempt[];
  /** What the user has said during the run. */
  hints?: readonly string[];
  /** The share of its length that the component should keep, where the goal is a shorter text. */
  shareToKeep?: number;
}

export interface Suspicion {
  parent: Components;
  /** The components that took part in these failures. */
  suspects: readonly string[];
  failures: readonly Trace[];
  /** Each earlier rewrite, with its gain over its parent. */
  tried: readonly { component: string; gain: number }[];
  hints: readonly string[];
}

/** An earlier candidate, and how it did on the rows that candidates are compared on. */
export interface Attempt {
  isParent: boolean;
  /** What it was meant to do. */
  idea: string;
  characters: number;
  score?: number;
  /** To be counted and never shown, since no candidate may be written from the rows that it is compared on. */
  results: readonly Trace[];
  /** The must-pass rows on which it fell short, if it was not kept. */
  broken: readonly Trace[];
}

/** A row, with the output that earned the top score on it, if one has. */
export interface KnownRow {
  row: Row;
  bestOutput?: string;
}
