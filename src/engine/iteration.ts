import type { Trace } from "../ledger/calls";
import { mean, TIE_SHARE } from "../record/arithmetic";
import { sameText } from "../record/components";
import { headroomOf } from "../record/estimates";
import type { Candidate, Components, EventOf } from "../record/events";
import { rowsWith, type Row } from "../record/row";
import { advantage, isPerfect, scaleOf, scoreIn } from "../record/scores";
import { Contest, type Ruling } from "./contest";
import { Evidence } from "./evidence";
import type { Evolution } from "./evolution";
import { Experience } from "./experience";
import { chooseParent } from "./parents";
import { isAmple } from "./plan";
import type { EditKind } from "./ports";
import { Pruner } from "./prune";
import { trim, untrimmed, type Fix } from "./trim";

export interface IterationEnd extends Pick<EventOf<"iterationEnded">, "result" | "reason"> {
  /** What the lead gained, if it changed hands. */
  gain?: number;
  /** No row is left to learn from. */
  exhausted?: boolean;
}

interface Proposed {
  child: Candidate;
  /** Rows that it was written from, beside those of the gate. */
  alsoShown: Row[];
}

/** After this many iterations with no new leader, an earlier edit may be in the way. A tight budget waits longer. */
const STALLED_AFTER = { ample: 2, tight: 4 };

/** One step of GEPA: draw a parent, reflect on some of its rows, gate the child, and set it against the leader. */
export class Iterations {
  private readonly experience: Experience;
  private readonly evidence: Evidence;
  private readonly contest: Contest;
  private readonly pruner: Pruner;

  constructor(private readonly evolution: Evolution) {
    this.experience = new Experience(evolution.memory, evolution.proposer.favouredKind);
    this.evidence = new Evidence(evolution);
    this.contest = new Contest(evolution);
    this.pruner = new Pruner(evolution);
  }

  async run(iteration: number): Promise<IterationEnd> {
    const { search, parts, plan, memory } = this.evolution;
    const begun = search.state.iterations[iteration - 1];
    const offer = begun ? begun.offer : search.state.offers[0];
    if (offer) return this.tryOffer(iteration, offer);

    const end = await this.tryProposal(iteration);
    memory.stalled = end.gain === undefined ? memory.stalled + 1 : 0;
    if (!parts.prune || memory.stalled < STALLED_AFTER[isAmple(plan) ? "ample" : "tight"]) return end;
    memory.stalled = 0;
    const pruning = await this.contest.prune(iteration, this.pruner);
    return pruning?.result === "led"
      ? { ...end, reason: `${end.reason} Then ${pruning.reason}`, gain: pruning.gain }
      : end;
  }

  /** The user's edit was made for no rows in particular, so it skips the gate. */
  private async tryOffer(iteration: number, components: Components): Promise<IterationEnd> {
    const { search } = this.evolution;
    const { seed } = search;
    search.ledger.emit({ type: "iterationStarted", iteration, parentId: seed.id, takesOffer: true });
    const objection = await search.objectionTo(iteration, components, seed);
    if (objection) return { result: "skipped", reason: `Your edit was not tried. ${objection}` };
    const challenger = search.ledger.addCandidate(iteration, {
      components,
      parents: [seed.id],
      origin: "user",
    });
    return endOf(await this.contest.enter({ iteration, challenger, shown: [], promise: 0 }));
  }

  private async tryProposal(iteration: number): Promise<IterationEnd> {
    const { search, parts, random } = this.evolution;
    const drawn = chooseParent(search.state, parts.selector, random) ?? search.leader;
    search.ledger.emit({ type: "iterationStarted", iteration, parentId: drawn.id });
    const { parent, traces } = await this.evidence.for(iteration, drawn);
    search.ledger.emit({
      type: "rowsShown",
      iteration,
      parentId: parent.id,
      rowIds: traces.map(({ row }) => row.id),
    });
    if (traces.every(({ outcome }) => isPerfect(search.state, scoreIn(outcome)))) {
      return {
        result: "skipped",
        reason: "The parent is already perfect on its rows.",
        exhausted: traces.length === 0,
      };
    }

    const all = Object.keys(parent.components);
    const inTurn = (due: string): string => search.ledger.past?.componentIn(iteration, all) ?? due;
    const names = parts.components === "together" ? all : [inTurn(this.experience.nextComponent(parent))];
    const kind = parts.smallEdits
      ? this.experience.nextKind(names.map((name) => parent.components[name]).join("\n"), random)
      : undefined;
    const proposed = await this.propose(iteration, parent, names, kind, traces);
    const end: IterationEnd =
      typeof proposed === "string"
        ? { result: "skipped", reason: proposed }
        : await this.judge(iteration, parent, proposed, traces);
    const result = typeof proposed === "string" ? "unusable" : end.gain === undefined ? "lost" : "won";
    if (kind) this.experience.noteResult(kind, result);
    if (typeof proposed !== "string" && end.gain === undefined)
      this.experience.noteRejection(parent.components, proposed.child.components);
    return end;
  }

  /** The child, or why there is none. */
  private async propose(
    iteration: number,
    parent: Candidate,
    names: readonly string[],
    kind: EditKind | undefined,
    traces: readonly Trace[],
  ): Promise<Proposed | string> {
    const { search, proposer, parts, rows, memory } = this.evolution;
    const { refusals, rejected } = memory;
    const refuse = (reason: string): string => {
      memory.refusals.push(reason);
      return reason;
    };
    let components = parent.components;
    let refusal = "The proposal changed nothing.";
    const reasons: string[] = [];
    const alsoShown: Row[] = [];
    // Each reflection sees what the ones before it changed, so that the components stay in step.
    for (const component of names) {
      const revision = {
        parent: components,
        component,
        kind,
        traces,
        hints: search.state.hints,
        lastRefusal: refusals.at(-1),
        rejected: parts.memory ? rejected : [],
      };
      const proposal = await search.ledger.reflect(iteration, component, (context) =>
        proposer.revise(revision, context),
      );
      if ("refusal" in proposal) refusal = proposal.refusal;
      if ("refusal" in proposal || proposal.text === components[component]) continue;
      const changed = { ...components, [component]: proposal.text };
      const objection = await search.objectionTo(iteration, changed, parent);
      if (objection) {
        refusal = objection;
        continue;
      }
      components = changed;
      if (proposal.reason) reasons.push(proposal.reason);
      alsoShown.push(...rowsWith(proposal.alsoShown ?? [], rows.training));
    }
    if (components === parent.components) return refuse(refusal);
    if (
      search.state.candidates.some(
        (other) => other.origin !== "trial" && sameText(components, other.components),
      )
    )
      return refuse("The proposal repeats an earlier candidate.");
    memory.refusals = [];
    const child = search.ledger.addCandidate(iteration, {
      components,
      parents: [parent.id],
      origin: "reflection",
      reason: reasons.join(" ") || undefined,
    });
    return { child, alsoShown };
  }

  private async judge(
    iteration: number,
    parent: Candidate,
    { child, alsoShown }: Proposed,
    traces: readonly Trace[],
  ): Promise<IterationEnd> {
    const { search, parts, rows } = this.evolution;
    const shown = traces.map(({ row }) => row);
    const results: Fix[] = (await search.score(iteration, child, shown)).map(({ row, outcome }, index) => {
      const before = traces[index]?.outcome;
      return { row, before: before && scoreIn(before), after: scoreIn(outcome) };
    });
    const gainOn = ({ before, after }: Fix): number => advantage(search.state, after, before);
    const { highest, span } = scaleOf(search.state);
    if (mean(results.map(gainOn)) < TIE_SHARE * span)
      return { result: "rejected", reason: `${child.id} did no better than its parent at the gate.` };

    // The fixed rows can't speak for edits that were made for other rows, so they neither trim nor prune those.
    const isForGate = alsoShown.length === 0;
    const trims = parts.trim && isForGate && rows.mode !== "single-task";
    const fixes = results.filter((result) => gainOn(result) > 0);
    const trimmed = trims
      ? await trim(this.evolution, iteration, parent, child, fixes)
      : untrimmed(parent, child, fixes);
    if (!trimmed)
      return {
        result: "rejected",
        reason: `What ${child.id} gained at the gate did not hold when run again.`,
      };

    const closed =
      mean(results.map(gainOn)) / mean(results.map(({ before }) => advantage(search.state, highest, before)));
    const promise = Math.min(1, closed) * headroomOf(search.state, search.leader);
    const ruling = await this.contest.enter({
      iteration,
      challenger: trimmed.candidate,
      shown: [...shown, ...alsoShown],
      promise,
    });
    if (ruling.result !== "out" && isForGate) this.pruner.remember(iteration, trimmed.witnesses);
    return endOf(ruling);
  }
}

function endOf({ result, reason, gain }: Ruling): IterationEnd {
  return {
    result: result === "out" ? "rejected" : "kept",
    reason,
    gain: result === "led" ? gain : undefined,
  };
}
