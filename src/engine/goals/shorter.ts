import { TIE_SHARE } from "../../record/arithmetic";
import { lengthOf } from "../../record/components";
import { marginOf } from "../../record/margin";
import { onCommonRows } from "../search/contest";
import type { Goal, Search } from "../search/search";

/** A little over half, since a model tends to overshoot the length that it is given. */
const FIRST_CUT = 0.55;
/** One miss may be the rows' luck or one lost rule, so a cut is tried twice before it is halved. */
const TRIES_OF_A_CUT = 2;
/** A smaller cut saves less than trying it costs. */
const LEAST_CUT = 0.05;

/** The shortest text that scores no worse than the seed. */
export const shorter: Goal = {
  needsFailures: false,
  needsGains: false,
  shareToKeep: (search) => 1 - nextCut(search),

  objectionTo({ leader }, components) {
    const [own, least] = [lengthOf(components), lengthOf(leader.components)];
    return own < least ? undefined : `The proposal has ${own} characters, and must have fewer than ${least}.`;
  },

  // Always the seed, or a line of leaders could each lose a little.
  bar: (search) => ({ rival: search.seed, slack: slackOf(search) }),

  ruleOn(search, challenger) {
    const { seed, leader, state, common, metric } = search;
    const [slack, where, length] = [slackOf(search), onCommonRows(search), lengthOf(challenger.components)];
    const { gain, error } = metric.compare(state, challenger, seed, common);
    const loses = (how: string): ReturnType<Goal["ruleOn"]> => ({
      leads: false,
      reason: `has ${length} characters, and ${how}`,
    });
    if (length >= lengthOf(leader.components)) return loses(`is no shorter than ${leader.id}`);
    if (gain < -slack) return loses(`fell behind ${seed.id}${where}`);
    // Of ever deeper cuts one will pass by luck. So to oust an earlier cut, it must clear the margin by a standard error.
    if (leader.id !== seed.id && gain - error < -2 * slack)
      return loses(`differs from ${seed.id} too often${where} to be trusted over ${leader.id}`);
    return {
      leads: true,
      reason: `took the lead: it has ${length} characters, and kept up with ${seed.id}${where}`,
    };
  },

  isLeaderBeaten: (search) =>
    search.metric.compare(search.state, search.leader, search.seed, search.common).gain < -slackOf(search),
  isProgress: () => true,
  reasonToStop: (search) => (nextCut(search) < LEAST_CUT ? "shortest" : undefined),
};

/** Half of the margin. A text that used it all could never be shown to lie within it. */
function slackOf({ state }: Search): number {
  return ((marginOf(state) ?? 0) / 2) * (1 + TIE_SHARE);
}

function nextCut({ state, leader }: Search): number {
  const misses = state.iterations.filter(
    ({ number, result, childId, offer }) => number > leader.iteration && result && childId && !offer,
  );
  return FIRST_CUT / 2 ** Math.floor(misses.length / TRIES_OF_A_CUT);
}
