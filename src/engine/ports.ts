import type { CallContext, Reflection, Trace } from "../ledger/calls";
import type { Components, Findings } from "../record/events";

export interface Proposer {
  /** The kind of edit that is likeliest to help on this task, if one is known. */
  readonly favouredKind?: EditKind;
  /** Looks things up, once, unless the run already knows them. Later proposals draw on what it returns. */
  research?(
    seed: Components,
    known: Findings | undefined,
    context: CallContext,
  ): Promise<Findings | undefined>;
  /** Writes a component's first text from the objective alone. */
  draft(component: string, lastRefusal: string | undefined, context: CallContext): Promise<Reflection>;
  revise(revision: Revision, context: CallContext): Promise<Reflection>;
  /** Joins two texts that changed the same line in different ways. */
  reconcile(one: string, other: string, context: CallContext): Promise<Reflection>;
}

/** Says why a text may not be a candidate, before any evaluation is paid for. A draft has no parent. */
export type Guard = (
  components: Components,
  parent: Components | undefined,
  context: CallContext,
) => Promise<string | undefined>;

export type EditKind = "rule" | "example" | "reorder" | "shorten" | "rethink";

export interface Revision {
  parent: Components;
  component: string;
  traces: readonly Trace[];
  /** Why the previous proposal could not be used, if it could not. */
  lastRefusal?: string;
  /** The kind of small edit to ask for. Without one, a whole rewrite is asked for. */
  kind?: EditKind;
  /** The lines that recent proposals added, to no gain. */
  rejected: readonly string[];
  /** What the user has said during the run. */
  hints?: readonly string[];
}
