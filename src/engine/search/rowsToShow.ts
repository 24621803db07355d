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

/** A row teaches twice: once to write from, and once to show whether the lesson took. */
const USEFUL_SHOWINGS = 2;

/** The training rows, as one iteration finds them. */
interface Pool {
  /** Those that were shown least come first. */
  rows: Row[];
  wasShown: (row: Row) => boolean;
  /** How little is left to learn from a row. It is zero while the row still teaches. */
  wearOf: (row: Row) => number;
}

/** Failures for up to two thirds of the results, and successes for the rest, which show what must not break. */
export const failuresFirst: RowsToShow = async (search, iteration, parent, random) => {
  const pool = poolOf(search, iteration, random);
  await lookForFailures(search, iteration, parent, pool);

  const { state, ledger, options } = search;
  const size = options.parts.minibatchSize;
  const results = ledger.notes.tracesOf(parent.id, pool.rows);
  const failures = results
    .filter((trace) => isFailure(search, trace))
    .sort(
      (one, other) =>
        pool.wearOf(one.row) - pool.wearOf(other.row) ||
        advantage(state, scoreIn(one.outcome), scoreIn(other.outcome)),
    );
  const successes = results.filter((trace) => !isFailure(search, trace));
  const failuresShown = Math.max(Math.ceil((2 * size) / 3), size - successes.length);
  const traces = [...failures.slice(0, failuresShown), ...successes].slice(0, size);
  return { traces, others: pool.rows.filter((row) => !traces.some((trace) => trace.row === row)) };
};

/** GEPA as published: the parent runs afresh on a few rows, and each comes up once before any comes up again. */
export const randomMinibatch: RowsToShow = async (search, iteration, parent, random) => {
  const batch = poolOf(search, iteration, random).rows.slice(0, search.options.parts.minibatchSize);
  return { traces: await search.scoring.score(iteration, parent, batch) };
};

function poolOf({ state, options }: Search, iteration: number, random: Random): Pool {
  const showings = new Map<string, number>();
  for (const { number, rowIds } of state.iterations)
    if (number !== iteration) for (const id of rowIds) showings.set(id, (showings.get(id) ?? 0) + 1);
  const showingsOf = ({ id }: Row): number => showings.get(id) ?? 0;
  const doubted = new Set(state.doubts.map(({ rowId }) => rowId));
  return {
    rows: shuffled(options.rows.training, random).sort((one, other) => showingsOf(one) - showingsOf(other)),
    wasShown: (row) => showingsOf(row) > 0,
    wearOf: (row) => (doubted.has(row.id) ? iteration : Math.floor(showingsOf(row) / USEFUL_SHOWINGS)),
  };
}

function isFailure({ state }: Search, { outcome }: Trace): boolean {
  return !isPerfect(state, scoreIn(outcome));
}

/**
 * The parent is never run on a row twice. It runs new ones until half a minibatch has failed, or until one has
 * where more would cost the run a proposal.
 */
async function lookForFailures(
  search: Search,
  iteration: number,
  parent: Candidate,
  pool: Pool,
): Promise<void> {
  const { ledger, scoring, options } = search;
  const size = options.parts.minibatchSize;
  const half = Math.ceil(size / 2);
  // The calls that a child's trial will take are not for spending here.
  const trial = search.trialCalls;
  const laterProposals = (calls: number): number => Math.floor(calls / (half + trial));
  for (let run = 0; run < 2 * size; run += half) {
    const failures = ledger.notes.tracesOf(parent.id, pool.rows).filter((trace) => isFailure(search, trace));
    const spare = ledger.budget.callsLeft(1) - trial;
    const waiting = likeliestToFail(search, parent, pool, failures.length === 0);
    const next = waiting.slice(0, clamp(spare, 0, half));
    // With graded scores nearly every row fails, so the same few would be shown for ever.
    const hasUntried = waiting.some(({ id }) => !ledger.notes.latestOn(id));
    const counted = hasUntried ? failures.filter(({ row }) => !pool.wasShown(row)) : failures;
    const costsProposal = laterProposals(spare - next.length) < laterProposals(spare);
    if (next.length === 0 || counted.length >= half) return;
    if (failures.length > 0 && (run >= size || costsProposal)) return;
    await scoring.cover(iteration, parent, next);
  }
}

/**
 * The rows that it has not run, in the order to try them.
 * @param orQuoted adds those whose answer it holds, which it seldom fails
 */
function likeliestToFail(
  search: Search,
  parent: Candidate,
  { rows, wearOf }: Pool,
  orQuoted: boolean,
): Row[] {
  const { cells, quotes = [] } = search.current(parent);
  const quoted = new Set(quotes.map(({ rowId }) => rowId));
  const [failed, untried, worn, passed, held]: [Row[], Row[], Row[], Row[], Row[]] = [[], [], [], [], []];
  for (const row of rows.filter(({ id }) => !cells.has(id))) {
    const latest = search.ledger.notes.latestOn(row.id);
    if (quoted.has(row.id)) held.push(row);
    else if (!latest) untried.push(row);
    else if (isPerfect(search.state, scoreIn(latest))) passed.push(row);
    else (wearOf(row) === 0 ? failed : worn).push(row);
  }
  return [...failed, ...untried, ...worn, ...passed, ...(orQuoted ? held : [])];
}
