import { lengthOf } from "../../record/components";
import type { Candidate } from "../../record/events";
import { measuredScore } from "../../record/measured";
import { scoreIn } from "../../record/scores";
import type { Attempt, Shown } from "../ports";
import { changedIn, componentsDue } from "./components";
import { falls } from "./contest";
import type { Search } from "./search";

const ATTEMPTS_SHOWN = 8;
const UNCHANGED = "The proposal changed nothing.";

const IDEAS: Partial<Record<Candidate["origin"], string>> = {
  seed: "The author's own text.",
  examples: "Rows were added to an earlier version as worked examples.",
  merge: "Two earlier versions were joined.",
  restored: "One part of an earlier version was put back as the author wrote it.",
  user: "The author's own edit.",
};

/** Asks for a child of this parent. Resolves to the child, or to why there is none. */
export async function propose(
  search: Search,
  iteration: number,
  parent: Candidate,
  shown: Shown,
): Promise<Candidate | string> {
  const { ledger, options } = search;
  const known = {
    ...shown,
    hints: search.state.hints,
    shareToKeep: search.goal.shareToKeep(search),
    tried: options.parts.memory ? attemptsOf(search, parent) : [],
  };
  let components = parent.components;
  let refusal = UNCHANGED;
  const reasons: string[] = [];
  // Each reflection sees what the ones before it changed, so that the components stay in step.
  for (const component of await componentsDue(search, iteration, parent, shown)) {
    const isRewrite = parent.origin !== "examples" && changedIn(parent, search.seed).includes(component);
    const lastRefusal = search.state.refusals?.findLast((one) => one.component === component)?.reason;
    const revision = { ...known, parent: components, component, isRewrite, lastRefusal };
    const proposal = await ledger.reflect(iteration, component, (context) =>
      options.proposer.revise(revision, context),
    );
    const refuse = (reason: string): void => {
      ledger.emit({ type: "refused", iteration, component, reason });
      if (reason !== UNCHANGED) refusal = reason;
    };
    if ("refusal" in proposal) {
      refuse(proposal.refusal);
      continue;
    }
    const changed = { ...components, [component]: proposal.text };
    const isSame = proposal.text === components[component];
    const objection = isSame ? UNCHANGED : await search.objectionTo(iteration, changed, parent);
    if (objection) {
      refuse(objection);
      continue;
    }
    components = changed;
    if (proposal.reason) reasons.push(proposal.reason);
  }
  if (components === parent.components) return refusal;
  const reason = reasons.join(" ") || undefined;
  return search.addCandidate(iteration, { components, parents: [parent.id], origin: "reflection", reason });
}

/** The parent, and the latest others that were scored. */
function attemptsOf(search: Search, parent: Candidate): Attempt[] {
  const { state, ledger, common, options } = search;
  const scored = state.candidates.filter(({ origin, cells }) => origin !== "trial" && cells.size > 0);
  return scored
    .filter(({ id }, at) => id === parent.id || at >= scored.length - ATTEMPTS_SHOWN)
    .map((one) => ({
      isParent: one.id === parent.id,
      idea: IDEAS[one.origin] ?? one.reason ?? "A rewrite.",
      characters: lengthOf(one.components),
      score: measuredScore(state, one),
      results: ledger.notes.tracesOf(one.id, common),
      broken: ledger.notes
        .tracesOf(one.id, one.admitted ? [] : options.rows.mustPass)
        .filter(({ row, outcome }) => falls(search, row, scoreIn(outcome))),
    }));
}
