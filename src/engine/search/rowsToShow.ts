import type { Trace } from "../../ledger/calls";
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
 * The parent is never run on a row twice, and on new ones only until half a minibatch has failed.
 */
export const failuresFirst: RowsToShow = async (search, iteration, parent, random) => {
  const { ledger, scoring, options } = search;
  const size = options.parts.minibatchSize;
  const rows = leastShownFirst(search, iteration, random);
  const known = (): Trace[] =>
    rows.flatMap((row) => {
      const outcome = ledger.notes.outcomeOf(parent.id, row.id);
      return outcome ? { row, outcome } : [];
    });
  const fails = ({ outcome }: Trace): boolean => !isPerfect(search.state, scoreIn(outcome));

  const waiting = likeliestToFailFirst(search, parent, rows);
  const half = Math.ceil(size / 2);
  // The calls that a child's trial will take are not for spending here.
  const spare = (): number =>
    ledger.budget.callsLeft(1) - search.common.length - options.rows.mustPass.length;
  for (let run = 0; waiting.length > 0 && spare() > 0; run += half) {
    const failures = known().filter(fails).length;
    if (failures >= half || run >= (failures > 0 ? size : 2 * size)) break;
    await scoring.cover(iteration, parent, waiting.splice(0, Math.min(half, spare())));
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

/** Of the rows that it has not run: those that others failed, then new ones, and last those whose answer it holds. */
function likeliestToFailFirst(search: Search, parent: Candidate, rows: readonly Row[]): Row[] {
  const { cells, quotes = [] } = search.current(parent);
  const quoted = new Set(quotes.map(({ rowId }) => rowId));
  const rank = ({ id }: Row): number => {
    const latest = search.ledger.notes.latestOn(id);
    if (quoted.has(id)) return 3;
    return latest ? (isPerfect(search.state, scoreIn(latest)) ? 2 : 0) : 1;
  };
  return rows.filter(({ id }) => !cells.has(id)).sort((one, other) => rank(one) - rank(other));
}
