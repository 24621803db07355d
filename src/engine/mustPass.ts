import type { Candidate } from "../record/events";
import type { Row } from "../record/row";
import { advantage, scoreIn, scoreOf } from "../record/scores";
import type { Evolution } from "./evolution";

/** The first must-pass row on which a candidate does worse than the seed or the leader, and again on a retry. */
export async function brokenMustPass(
  { search, rows }: Evolution,
  iteration: number,
  candidate: Candidate,
): Promise<Row | undefined> {
  const falls = (row: Row, score: number | undefined): boolean =>
    [search.seed, search.leader].some(({ cells }) => {
      const { setup, noise = 0 } = search.state;
      // On an open scale, such as a time, no two runs score the same.
      return advantage(search.state, score, scoreOf(cells.get(row.id))) < (setup?.range ? 0 : -noise);
    });

  await search.cover(iteration, candidate, rows.mustPass);
  const { cells } = search.current(candidate);
  const suspects = rows.mustPass.filter((row) => falls(row, scoreOf(cells.get(row.id))));
  const retries = await search.score(iteration, candidate, suspects);
  return retries.find(({ row, outcome }) => falls(row, scoreIn(outcome)))?.row;
}
