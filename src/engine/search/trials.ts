import type { Trace } from "../../ledger/calls";
import type { Candidate } from "../../record/events";
import { legOf } from "../plan";
import type { Search } from "./search";

export interface Entry {
  iteration: number;
  challenger: Candidate;
  /** The parent and the results of it that the challenger was written from, if a reflection wrote it. */
  from?: { parent: Candidate; traces: readonly Trace[] };
}

/** Scores a challenger on every common row, or gives up on it. Resolves to why it gave up, if it did. */
export type Trial = (search: Search, entry: Entry) => Promise<string | undefined>;

/** Nine in ten of a normal distribution lie less than this many standard deviations below its mean. */
const CLEARLY = 1.28;

/** A challenger is dropped once it is clearly behind, and an equal one would hardly catch up on the rows left. */
export const race: Trial = async (search, { iteration, challenger }) => {
  const { common, metric, options } = search;
  // One that loses on score may still lead an objective.
  const leg = options.parts.frontier === "instance" ? legOf(common.length) : common.length;
  for (let count = leg; ; count += leg) {
    const rows = common.slice(0, count);
    await search.scoring.cover(iteration, challenger, rows);
    if (count >= common.length) return undefined;
    const { rival, slack } = search.goal.bar(search);
    const { gain, error } = metric.compare(search.state, search.current(challenger), rival, rows);
    const reach = error * Math.sqrt(Math.max(1, (common.length - count) / count));
    if (gain + slack < -CLEARLY * reach)
      return `${challenger.id} was clearly behind ${rival.id} after ${count} of ${common.length} rows.`;
  }
};

/** GEPA as published: a child must beat its parent on the rows that it was written from, and is then scored in full. */
export const gateThenAll: Trial = async (search, { iteration, challenger, from }) => {
  if (from) {
    const rows = from.traces.map(({ row }) => row);
    await search.scoring.score(iteration, challenger, rows);
    const [child, parent] = [search.current(challenger), search.current(from.parent)];
    if (search.metric.compare(search.state, child, parent, rows).gain + search.goal.bar(search).slack <= 0)
      return `${challenger.id} did no better than its parent on the rows that it was written from.`;
  }
  await search.scoring.cover(iteration, challenger, search.common);
  return undefined;
};
