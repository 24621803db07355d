import type { EventOf } from "../../record/events";
import type { Row } from "../../record/row";
import { advantage, scoreIn, scoreOf } from "../../record/scores";
import { counted } from "../../text/figures";
import type { Search } from "./search";
import { gateThenAll, race, type Entry } from "./trials";

export type Ruling = Pick<EventOf<"iterationEnded">, "result" | "reason">;

const MOST_PASSES = 3;

/** Sets a challenger against the leader. One that is scored in full is kept, whether or not it takes the lead. */
export async function contest(search: Search, entry: Entry): Promise<Ruling> {
  const { ledger, options } = search;
  const { challenger } = entry;
  const lost = await (options.parts.race ? race : gateThenAll)(search, entry);
  if (lost) return { result: "rejected", reason: lost };
  if (options.parts.race) await rerunIfClose(search, entry);

  const own = search.current(challenger);
  const { leads, reason } = search.goal.ruleOn(search, own);
  const broken = leads && (await brokenMustPass(search, entry));
  if (broken) {
    const place = broken.line === undefined ? "" : ` at line ${broken.line}`;
    return { result: "rejected", reason: `${own.id} is barred: it broke the must-pass row${place}, twice.` };
  }
  ledger.emit({ type: "admitted", candidateId: own.id });
  if (leads) ledger.emit({ type: "led", candidateId: own.id });
  return { result: "kept", reason: `${own.id} ${reason}.` };
}

/** Says where candidates were compared, if there are rows. */
export function onCommonRows({ options, common }: Search): string {
  return options.rows.mode === "single-task" ? "" : ` on ${counted(common.length, "row")}`;
}

/** Where there are no other rows to try, such as for a program's speed, a result within the noise is run again. */
async function rerunIfClose(search: Search, { iteration, challenger }: Entry): Promise<void> {
  const { common, ledger, scoring } = search;
  if (search.options.rows.mode === "generalize") return;
  for (let passes = 1; passes < MOST_PASSES; passes++) {
    const { rival, slack } = search.goal.bar(search);
    const { gain } = search.metric.compare(search.state, search.current(challenger), rival, common);
    if (Math.abs(gain + slack) >= rerunError(search, passes) || ledger.budget.callsLeft() < 2 * common.length)
      return;
    await ledger.all([challenger, rival].map((side) => scoring.score(iteration, side, common)));
  }
}

export function rerunError({ state, common }: Search, passes: number): number {
  return (state.noise ?? 0) * Math.sqrt(2 / (passes * common.length));
}

/** The first must-pass row on which a challenger does worse than the seed or the leader, and again on a retry. */
export async function brokenMustPass(
  search: Search,
  { iteration, challenger }: Entry,
): Promise<Row | undefined> {
  const { mustPass } = search.options.rows;
  await search.scoring.cover(iteration, challenger, mustPass);
  const { cells } = search.current(challenger);
  const suspects = mustPass.filter((row) => falls(search, row, scoreOf(cells.get(row.id))));
  const retries = await search.scoring.score(iteration, challenger, suspects);
  return retries.find(({ row, outcome }) => falls(search, row, scoreIn(outcome)))?.row;
}

/** Whether this score on a row is worse than the seed's or the leader's. */
export function falls({ state, seed, leader }: Search, row: Row, score: number | undefined): boolean {
  const { setup, noise = 0 } = state;
  // On an open scale, such as a time, no two runs score the same.
  const least = setup?.range ? 0 : -noise;
  return [seed, leader].some(({ cells }) => advantage(state, score, scoreOf(cells.get(row.id))) < least);
}
