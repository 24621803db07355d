import { lengthOf } from "../../record/components";
import type { ScoredCandidate } from "../../record/state";
import { onCommonRows, rerunError } from "../search/contest";
import type { Goal, Search } from "../search/search";
import { isLeaderPerfect } from "../search/stops";

/** The highest score. */
export const better: Goal = {
  needsFailures: true,
  needsGains: true,
  shareToKeep: () => undefined,
  objectionTo: () => undefined,
  bar: ({ leader }) => ({ rival: leader, slack: 0 }),

  ruleOn(search, challenger) {
    const { leader, state, common } = search;
    const [leads, where] = [takesLead(search, challenger), onCommonRows(search)];
    const { gain } = search.metric.compare(state, challenger, leader, common);
    if (leads) {
      const why = gain > 0 ? where : `: it is shorter, and can't be told from it${where}`;
      return { leads, reason: `took the lead from ${leader.id}${why}` };
    }
    const reason =
      gain > 0
        ? `gained too little over ${leader.id}${where} for its length`
        : `did not beat ${leader.id}${where}`;
    return { leads, reason };
  },

  isLeaderBeaten(search) {
    const { state, leader, seed, common } = search;
    return search.metric.compare(state, leader, seed, common).gain < 0 && isPreferred(search, seed, leader);
  },

  isProgress({ state, common, metric }, leader, earlier) {
    const { gain } = metric.compare(state, leader, earlier, common);
    return gain > 0 && gain >= (state.setup?.limits.minImprovement ?? 0);
  },

  reasonToStop(search) {
    if (!isLeaderPerfect(search)) return undefined;
    const { rows, parts } = search.options;
    // Where rows are left that the budget couldn't add, the leader may well fail those.
    const comparable = Math.min(rows.validation.length, parts.validationRows ?? Infinity);
    return search.common.length < comparable ? "budget" : "perfect";
  },
};

/**
 * A text's length is paid for on every later call, so within the noise the shorter wins. It is forgiven up to half
 * a standard error, in proportion to the length that it saves.
 */
function isPreferred(search: Search, one: ScoredCandidate, other: ScoredCandidate): boolean {
  const { common, state, options } = search;
  const { gain, error } = search.metric.compare(state, one, other, common);
  const [own, others] = [lengthOf(one.components), lengthOf(other.components)];
  if (gain === 0) return own < others;
  // Rows that are themselves the goal are no sample, so there only a rerun could change the result.
  const luck = options.rows.mode === "generalize" ? error : rerunError(search, 1);
  return gain + ((luck / 2) * (others - own)) / Math.max(own, others) > 0;
}

/** A shorter text must hold its own against every former leader too, or a line of them could each lose a little. */
function takesLead(search: Search, one: ScoredCandidate): boolean {
  const gainOver = (other: ScoredCandidate): number =>
    search.metric.compare(search.state, one, other, search.common).gain;
  if (!isPreferred(search, one, search.leader)) return false;
  if (gainOver(search.leader) >= 0) return true;
  const former = [search.seed, ...search.state.leads.map(({ candidateId: id }) => search.current({ id }))];
  return former.every((other) => gainOver(other) >= 0 || isPreferred(search, one, other));
}
