import { BudgetSpent } from "../ledger/budget";
import { clamp, mean, TIE_SHARE } from "../record/arithmetic";
import { lengthOf } from "../record/components";
import type { Candidate } from "../record/events";
import type { Row } from "../record/row";
import { advantage, scaleOf, scoreOf } from "../record/scores";
import type { Evolution } from "./evolution";
import { isAmple, LONGEST_RACE } from "./plan";
import { shuffled } from "./random";
import type { TrackRecord } from "./trackRecord";

export interface Entry {
  iteration: number;
  challenger: Candidate;
  /** The rows that its reflection saw. They flatter it, so it is judged on others where there are enough. */
  shown: readonly Row[];
  /** What it would gain if it did on all failures what it did at the gate. */
  promise: number;
}

export interface Finish {
  won: boolean;
  gain: number;
  rows: number;
  /** It scored lower on those rows. On a tight budget its promise at the gate can outweigh that. */
  wasBehind?: boolean;
}

const LEG = 4;
/**
 * The longest race ends once the gain is this many deviations from zero, and a shorter one sooner still.
 * That is lax on purpose: a mistake costs little, as the search goes on and the verdict has the last word.
 */
const SURE_ENOUGH = 1;
const MOST_PASSES = 3;

/** Sets a challenger against the leader on the same rows. */
export async function race(evolution: Evolution, record: TrackRecord, entry: Entry): Promise<Finish> {
  const { search, plan } = evolution;
  const runsAll =
    plan.raceRows >= plan.validation.length &&
    (!evolution.parts.race || evolution.rows.mode !== "generalize");
  const finish = await (runsAll ? onAllRows(evolution, entry) : onSample(evolution, record, entry));
  const isShorter = lengthOf(entry.challenger.components) < lengthOf(search.leader.components);
  const isTie = Math.abs(finish.gain) < TIE_SHARE * scaleOf(search.state).span;
  return { ...finish, won: isTie ? isShorter && evolution.parts.prune : finish.gain > 0 };
}

async function onSample(
  evolution: Evolution,
  record: TrackRecord,
  entry: Entry,
): Promise<Omit<Finish, "won">> {
  const { search, plan, parts, random } = evolution;
  const unseen = plan.validation.filter((row) => !entry.shown.includes(row));
  // The dearer a reflection, the more evaluation each deserves.
  const most =
    parts.validationRows ??
    clamp(Math.round(search.ledger.budget.reflectionPrice / 4), plan.raceRows, LONGEST_RACE);
  // Rows take turns, so that no few of them decide every race, and each race turns up new failures.
  const waiting = shuffled(unseen.length > 0 ? unseen : plan.validation, random)
    .sort((one, other) => search.lastUse(one) - search.lastUse(other))
    .slice(0, most);

  // A promise at the gate makes up for no lost rows where a good edit that is dropped can well be found again,
  // or where the race holds every row, so that the new leader would show a lower score than the old.
  const mustKeepUp =
    (isAmple(plan) && !search.ledger.budget.hasDearReflections) || plan.raceRows >= plan.validation.length;
  const differences: number[] = [];
  let gain = 0;
  while (waiting.length > 0) {
    const wanted = parts.race ? LEG : most;
    const leg = affordable(evolution, waiting.splice(0, wanted));
    if (leg.length === 0) break;
    differences.push(...(await differencesOn(evolution, entry, leg)));
    const belief = record.believe(entry.promise, differences, scaleOf(search.state).span);
    const isBehind = mustKeepUp && belief.gain > 0 && mean(differences) < 0;
    gain = parts.race && !isBehind ? belief.gain : mean(differences);
    if (!isBehind && Math.abs(belief.gain) > SURE_ENOUGH * (most / LONGEST_RACE) * belief.deviation) break;
  }
  if (differences.length === 0) throw new BudgetSpent();
  if (entry.promise > 0) record.add(entry.promise, differences);
  const wasBehind = mean(differences) < -TIE_SHARE * scaleOf(search.state).span;
  return { gain, rows: differences.length, wasBehind };
}

/** A winner has run on every row. A loser stops once it can't catch up, and a close race is run again. */
async function onAllRows(evolution: Evolution, entry: Entry): Promise<Omit<Finish, "won">> {
  const { search, plan, parts } = evolution;
  const all = plan.validation;
  const waiting = [...all];
  const differences: number[] = [];
  while (waiting.length > 0) {
    differences.push(
      ...(await differencesOn(evolution, entry, waiting.splice(0, parts.race ? LEG : all.length))),
    );
    const { state, leader } = search;
    const best = waiting.map(({ id }) =>
      advantage(state, scaleOf(state).highest, scoreOf(leader.cells.get(id))),
    );
    const hope = mean([...differences, ...best]);
    if (state.setup?.range && waiting.length > 0 && hope < 0) return { gain: hope, rows: differences.length };
  }

  let gain = mean(differences);
  for (let pass = 1; parts.race && pass < MOST_PASSES; pass++) {
    const luck = (search.state.noise ?? 0) * Math.sqrt(2 / (pass * all.length));
    if (Math.abs(gain) >= luck || search.ledger.budget.callsLeft() < 2 * all.length) break;
    await search.ledger.all(
      [entry.challenger, search.leader].map((side) => search.score(entry.iteration, side, all)),
    );
    gain = mean(await differencesOn(evolution, entry, all));
  }
  return { gain, rows: all.length };
}

async function differencesOn(
  { search }: Evolution,
  { iteration, challenger }: Entry,
  rows: readonly Row[],
): Promise<number[]> {
  await search.ledger.all([challenger, search.leader].map((side) => search.cover(iteration, side, rows)));
  const [ours, theirs] = [search.current(challenger).cells, search.leader.cells];
  return rows.map(({ id }) => advantage(search.state, scoreOf(ours.get(id)), scoreOf(theirs.get(id))));
}

/** A leg is run whole or not at all: the last few calls of a budget would crown a child on next to nothing. */
function affordable({ search }: Evolution, leg: Row[]): Row[] {
  const { cells } = search.leader;
  const calls = leg.length + leg.filter(({ id }) => !cells.has(id)).length;
  return calls <= search.ledger.budget.callsLeft() ? leg : [];
}
