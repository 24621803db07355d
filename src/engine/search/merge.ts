import type { Candidate, Components } from "../../record/events";
import { candidateIn } from "../../record/lookup";
import type { ScoredCandidate } from "../../record/state";
import { mergeTexts } from "../../text/merge";
import type { Search } from "./search";

/** The leader joined with another line of descent that has gained too. Undefined where they changed the same words. */
export async function leaderMergedWith(
  search: Search,
  iteration: number,
  other: ScoredCandidate,
): Promise<Candidate | undefined> {
  const { leader, state, common } = search;
  const ancestor = commonAncestor(search, leader, other);
  if (!search.options.parts.merge || !other.admitted || ancestor.id === leader.id) return undefined;
  if (search.metric.compare(state, other, ancestor, common).gain <= 0) return undefined;

  const components: Components = {};
  for (const [name, base] of Object.entries(ancestor.components)) {
    const text = mergeTexts(base, leader.components[name] ?? "", other.components[name] ?? "");
    if (text === undefined) return undefined;
    components[name] = text;
  }
  if (await search.objectionTo(iteration, components, leader)) return undefined;
  const parents = [leader.id, other.id];
  return search.addCandidate(iteration, { components, parents, origin: "merge", reason: other.reason });
}

/** The latest candidate that both descend from, which may be one of them. */
function commonAncestor(search: Search, one: Candidate, other: Candidate): ScoredCandidate {
  const ancestryOf = ({ id }: Candidate): Set<string> => {
    const ids = new Set([id]);
    for (const next of ids)
      for (const parent of candidateIn(search.state, next)?.parents ?? []) ids.add(parent);
    return ids;
  };
  const [ones, others] = [ancestryOf(one), ancestryOf(other)];
  return search.state.candidates.findLast(({ id }) => ones.has(id) && others.has(id)) ?? search.seed;
}
