import { lengthOf } from "../../record/components";
import type { EventOf } from "../../record/events";
import type { Row } from "../../record/row";
import { advantage, scoreIn, scoreOf } from "../../record/scores";
import type { ScoredCandidate } from "../../record/state";
import { counted } from "../../text/figures";
import type { Search } from "./search";
import { gateThenAll, race, type Entry } from "./trials";

export type Ruling = Pick<EventOf<"iterationEnded">, "result" | "reason">;

const MOST_PASSES = 3;

/** Sets a challenger against the leader. One that is scored in full is kept, whether or not it takes the lead. */
export async function contest(search: Search, entry: Entry): Promise<Ruling> {
  const { ledger, common, options } = search;
  const { challenger } = entry;
  const lost = await (options.parts.race ? race : gateThenAll)(search, entry);
  if (lost) return { result: "rejected", reason: lost };
  if (options.parts.race) await rerunIfClose(search, entry);

  const [own, leader] = [search.current(challenger), search.leader];
  const leads = takesLead(search, own);
  const broken = leads && (await brokenMustPass(search, entry));
  if (broken) {
    const place = broken.line === undefined ? "" : ` at line ${broken.line}`;
    return { result: "rejected", reason: `${own.id} is barred: it broke the must-pass row${place}, twice.` };
  }
  ledger.emit({ type: "admitted", candidateId: own.id });
  const where = options.rows.mode === "single-task" ? "" : ` on ${counted(common.length, "row")}`;
  const { gain } = search.metric.compare(search.state, own, leader, common);
  if (!leads) {
    const how =
      gain > 0
        ? `gained too little over ${leader.id}${where} for its length`
        : `did not beat ${leader.id}${where}`;
    return { result: "kept", reason: `${own.id} ${how}.` };
  }
  ledger.emit({ type: "led", candidateId: own.id });
  const why = gain > 0 ? where : `: it is shorter, and can't be told from it${where}`;
  return { result: "kept", reason: `${own.id} took the lead from ${leader.id}${why}.` };
}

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

/** Where there are no other rows to try, such as for a program's speed, a result within the noise is run again. */
async function rerunIfClose(search: Search, { iteration, challenger }: Entry): Promise<void> {
  const { common, ledger, scoring } = search;
  if (search.options.rows.mode === "generalize") return;
  for (let passes = 1; passes < MOST_PASSES; passes++) {
    const { gain } = search.metric.compare(search.state, search.current(challenger), search.leader, common);
    if (Math.abs(gain) >= rerunError(search, passes) || ledger.budget.callsLeft() < 2 * common.length) return;
    await ledger.all([challenger, search.leader].map((side) => scoring.score(iteration, side, common)));
  }
}

function rerunError({ state, common }: Search, passes: number): number {
  return (state.noise ?? 0) * Math.sqrt(2 / (passes * common.length));
}

/** The first must-pass row on which a challenger does worse than the seed or the leader, and again on a retry. */
export async function brokenMustPass(
  search: Search,
  { iteration, challenger }: Entry,
): Promise<Row | undefined> {
  const { mustPass } = search.options.rows;
  const falls = (row: Row, score: number | undefined): boolean =>
    [search.seed, search.leader].some(({ cells }) => {
      const { setup, noise = 0 } = search.state;
      // On an open scale, such as a time, no two runs score the same.
      return advantage(search.state, score, scoreOf(cells.get(row.id))) < (setup?.range ? 0 : -noise);
    });

  await search.scoring.cover(iteration, challenger, mustPass);
  const { cells } = search.current(challenger);
  const suspects = mustPass.filter((row) => falls(row, scoreOf(cells.get(row.id))));
  const retries = await search.scoring.score(iteration, challenger, suspects);
  return retries.find(({ row, outcome }) => falls(row, scoreIn(outcome)))?.row;
}
