import type { Trace } from "../../ledger/calls";
import { clamp } from "../../record/arithmetic";
import type { Candidate } from "../../record/events";
import type { Row } from "../../record/row";
import { advantage, isPerfect, scoreIn } from "../../record/scores";
import type { Shown } from "../ports";
import { shuffled, type Random } from "../random";
import type { Search } from "./search";

/** Chooses what a reflection on this parent is shown, and runs the parent where that takes it. */
export type RowsToShow = (
  search: Search,
  iteration: number,
  parent: Candidate,
  random: Random,
) => Promise<Shown>;

/**
 * Failures for up to two thirds of the results, and successes for the rest, which show what must not break.
 * The parent is never run on a row twice. It runs new ones until half a minibatch has failed, or until one has
 * where more would cost the run a proposal.
 */
export const failuresFirst: RowsToShow = async (search, iteration, parent, random) => {
  const { ledger, scoring, options } = search;
  const size = options.parts.minibatchSize;
  const rows = leastShownFirst(search, iteration, random);
  const known = (): Trace[] => ledger.notes.tracesOf(parent.id, rows);
  const fails = ({ outcome }: Trace): boolean => !isPerfect(search.state, scoreIn(outcome));

  const half = Math.ceil(size / 2);
  // The calls that a child's trial will take are not for spending here.
  const trial = search.common.length + options.rows.mustPass.length;
  const laterProposals = (calls: number): number => Math.floor(calls / (half + trial));
  for (let run = 0; run < 2 * size; run += half) {
    const [failures, spare] = [known().filter(fails).length, ledger.budget.callsLeft(1) - trial];
    const next = likeliestToFail(search, parent, rows, failures === 0).slice(0, clamp(spare, 0, half));
    const costsProposal = laterProposals(spare - next.length) < laterProposals(spare);
    if (next.length === 0 || failures >= half || (failures > 0 && (run >= size || costsProposal))) break;
    await scoring.cover(iteration, parent, next);
  }

  const results = known();
  const failures = results
    .filter(fails)
    .sort((one, other) => advantage(search.state, scoreIn(one.outcome), scoreIn(other.outcome)));
  const successes = results.filter((trace) => !fails(trace));
  const failuresShown = Math.max(Math.ceil((2 * size) / 3), size - successes.length);
  const traces = [...failures.slice(0, failuresShown), ...successes].slice(0, size);
  return { traces, others: rows.filter((row) => !traces.some((trace) => trace.row === row)) };
};

/** GEPA as published: the parent runs afresh on a few rows, and each comes up once before any comes up again. */
export const randomMinibatch: RowsToShow = async (search, iteration, parent, random) => {
  const rows = leastShownFirst(search, iteration, random).slice(0, search.options.parts.minibatchSize);
  return { traces: await search.scoring.score(iteration, parent, rows) };
};

function leastShownFirst({ state, options }: Search, iteration: number, random: Random): Row[] {
  const showings = new Map<string, number>();
  for (const { number, rowIds } of state.iterations)
    if (number !== iteration) for (const id of rowIds) showings.set(id, (showings.get(id) ?? 0) + 1);
  return shuffled(options.rows.training, random).sort(
    (one, other) => (showings.get(one.id) ?? 0) - (showings.get(other.id) ?? 0),
  );
}

/**
 * Of the rows that it has not run: those that others failed, then new ones, then those that others got right.
 * @param orQuoted adds last those whose answer it holds, which it seldom fails
 */
function likeliestToFail(search: Search, parent: Candidate, rows: readonly Row[], orQuoted: boolean): Row[] {
  const { cells, quotes = [] } = search.current(parent);
  const quoted = new Set(quotes.map(({ rowId }) => rowId));
  const rank = ({ id }: Row): number => {
    const latest = search.ledger.notes.latestOn(id);
    if (quoted.has(id)) return 3;
    return latest ? (isPerfect(search.state, scoreIn(latest)) ? 2 : 0) : 1;
  };
  return rows
    .filter(({ id }) => !cells.has(id) && (orQuoted || !quoted.has(id)))
    .sort((one, other) => rank(one) - rank(other));
}
