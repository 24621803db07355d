import { sameText } from "../record/components";
import type { Candidate, Components } from "../record/events";
import { candidateIn } from "../record/lookup";
import { mergeTexts } from "../text/merge";
import type { Evolution } from "./evolution";
import type { Search } from "./search";

/**
 * The leader with a child's changes laid over it, so that neither's gains are lost.
 * It is the child itself where that already descends from the leader, or the two can't be joined.
 * Undefined where the leader already has all that the child changed.
 */
export async function mergedWithLeader(
  evolution: Evolution,
  iteration: number,
  child: Candidate,
): Promise<Candidate | undefined> {
  const { search } = evolution;
  const { leader } = search;
  const ancestor = commonAncestor(search, leader, child);
  if (ancestor.id === leader.id) return child;

  const components: Components = {};
  for (const [name, base] of Object.entries(ancestor.components)) {
    const [ours = "", theirs = ""] = [leader.components[name], child.components[name]];
    const text =
      mergeTexts(base, ours, theirs) ??
      (await reconciled(evolution, iteration, `merge ${leader.id} ${child.id} ${name}`, [
        base,
        ours,
        theirs,
      ]));
    if (text === undefined) return child;
    components[name] = text;
  }
  if (sameText(components, leader.components)) return undefined;
  if (sameText(components, child.components) || (await search.objectionTo(iteration, components, leader)))
    return child;
  const parents = [leader.id, child.id];
  return search.ledger.addCandidate(iteration, {
    components,
    parents,
    origin: "merge",
    reason: child.reason,
  });
}

/** A model is asked only where the sides still share most of the text. Two rewrites are better raced as they are. */
async function reconciled(
  { search, proposer, plan }: Evolution,
  iteration: number,
  subject: string,
  [base, ours, theirs]: readonly [string, string, string],
): Promise<string | undefined> {
  const lines = base.split("\n").filter((line) => line.trim() !== "");
  const [ourLines, theirLines] = [new Set(ours.split("\n")), new Set(theirs.split("\n"))];
  const changedByBoth = lines.filter((line) => !ourLines.has(line) && !theirLines.has(line)).length;
  if (changedByBoth > 1 || search.ledger.budget.callsLeft(1) < plan.raceRows) return undefined;
  const proposal = await search.ledger.reflect(iteration, subject, (context) =>
    proposer.reconcile(ours, theirs, context),
  );
  return "text" in proposal ? proposal.text : undefined;
}

function commonAncestor(search: Search, one: Candidate, other: Candidate): Candidate {
  const lineOf = (candidate: Candidate): Candidate[] => {
    const line: Candidate[] = [];
    for (let next: Candidate | undefined = candidate; next; next = candidateIn(search.state, next.parents[0]))
      line.push(next);
    return line;
  };
  const ours = new Set(
    lineOf(one).flatMap(({ id, parents, origin }) => (origin === "merge" ? [id, ...parents] : id)),
  );
  return lineOf(other).find(({ id }) => ours.has(id)) ?? search.seed;
}
