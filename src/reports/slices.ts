import { mean } from "../record/arithmetic";
import { candidateIn } from "../record/lookup";
import { advantage, leaderOf, scaleOf as boundsOf, scoreOf } from "../record/scores";
import type { RowSummary, RunState } from "../record/state";
import { counted } from "../text/figures";
import { placeOf } from "./evaluationText";
import { scaleOf, scoreText } from "./scores";

/** The search rows that share a value of one column, with two candidates' mean scores on them. */
export interface Slice {
  column: string;
  /** Text from the rows, or else a range. */
  value: string;
  rows: RowSummary[];
  scores: [number, number];
  fixed: number;
  broken: number;
}

interface Scored {
  row: RowSummary;
  scores: [number, number];
}

/** One row can break by chance in any slice, so a slice is named only when it has lost more. */
const LEAST_NET_LOSS = 2;
const MOST_NAMED = 2;
const RANGES = 3;

export function sliceColumns({ rows }: RunState): string[] {
  const names = [...new Set(rows.flatMap(({ cells }) => Object.keys(cells)))];
  const repeating = names.filter((name) => hasFewValues(rows, name));
  return [...repeating, ...names.filter((name) => !repeating.includes(name))];
}

/** By value, or where the values hardly repeat, in thirds by number or by length. The greatest loss comes first. */
export function slicesBy(state: RunState, ids: readonly [string, string], column: string): Slice[] {
  const scored = scoredRows(state, ids);
  const rows = scored.map(({ row }) => row);
  const nameOf = hasFewValues(state.rows, column) ? valueIn(column) : rangeIn(rows, column);
  const groups = new Map<string, Scored[]>();
  for (const one of scored) groups.set(nameOf(one.row), [...(groups.get(nameOf(one.row)) ?? []), one]);
  const slices = [...groups].map(([value, own]): Slice => {
    const gains = own.map(({ scores: [before, after] }) => advantage(state, after, before));
    return {
      column,
      value,
      rows: own.map(({ row }) => row),
      scores: [mean(own.map(({ scores }) => scores[0])), mean(own.map(({ scores }) => scores[1]))],
      fixed: gains.filter((gain) => gain > 0).length,
      broken: gains.filter((gain) => gain < 0).length,
    };
  });
  return slices.sort((one, other) => gainOf(one) - gainOf(other) || other.rows.length - one.rows.length);
}

export function gotWorse(slice: Slice): boolean {
  return gainOf(slice) < 0 && slice.broken - slice.fixed >= LEAST_NET_LOSS;
}

/** Those on which the leader does worse than the seed, of every column whose values repeat. */
export function worseSlices(state: RunState): Slice[] {
  const ids = seedAndLeader(state);
  if (!ids) return [];
  return sliceColumns(state)
    .filter((column) => hasFewValues(state.rows, column))
    .flatMap((column) => {
      const slices = slicesBy(state, ids, column);
      return slices.length > 1 ? slices.filter(gotWorse) : [];
    })
    .sort((one, other) => other.broken - other.fixed - (one.broken - one.fixed));
}

/** A better whole can hide a part that got worse. */
export function sliceWarnings(state: RunState): string[] {
  const ids = seedAndLeader(state);
  const whole = ids ? scoredRows(state, ids).map(({ scores: [before, after] }) => after - before) : [];
  if (mean(whole) <= 0) return [];
  const slices = worseSlices(state);
  if (slices.length === 0) return [];
  const named = slices.slice(0, MOST_NAMED).map((slice) => sliceSentence(state, slice, true));
  return [`The whole got better, but ${counted(slices.length, "slice")} got worse. ${named.join(" ")}`];
}

/** @param showsValue a value is text from the rows. Without it, the slice is known by the place of its first row. */
export function sliceSentence({ setup }: RunState, slice: Slice, showsValue: boolean): string {
  const { column, value, rows, scores, fixed, broken } = slice;
  const [first] = rows.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0));
  const which = showsValue ? `"${value}"` : `as in ${placeOf(first ?? {})}`;
  const [before, after] = scores.map((score) => scoreText(score, scaleOf(setup)));
  return `Where ${column} is ${which} (${counted(rows.length, "row")}), the score went from ${before ?? ""} to ${after ?? ""}: ${fixed} fixed, ${broken} broken.`;
}

export function seedAndLeader(state: RunState): [string, string] | undefined {
  const [[seed], leader] = [state.candidates, leaderOf(state)];
  return seed && leader && leader !== seed ? [seed.id, leader.id] : undefined;
}

/** Those that both have run. As in the verdict, a side that fails alone takes the lowest score. */
function scoredRows(state: RunState, ids: readonly [string, string]): Scored[] {
  const [ones, others] = ids.map((id) => candidateIn(state, id)?.cells);
  const { lowest } = boundsOf(state);
  return state.rows.flatMap((row): Scored[] => {
    const [one, other] = [ones?.get(row.id), others?.get(row.id)];
    if (!one || !other || one.scored + other.scored === 0) return [];
    return [{ row, scores: [scoreOf(one) ?? lowest, scoreOf(other) ?? lowest] }];
  });
}

function gainOf({ scores: [before, after] }: Slice): number {
  return after - before;
}

function hasFewValues(rows: readonly RowSummary[], column: string): boolean {
  const cells = rows.map((row) => row.cells[column] ?? "");
  return cells.every((cell) => typeof cell === "string") && 2 * new Set(cells).size <= rows.length;
}

function valueIn(column: string): (row: RowSummary) => string {
  return ({ cells }) => String(cells[column] ?? "") || "(empty)";
}

function rangeIn(rows: readonly RowSummary[], column: string): (row: RowSummary) => string {
  const filled = rows.map(({ cells }) => cells[column] ?? "").filter((cell) => cell !== "");
  const isNumber = filled.every((cell) => typeof cell === "string" && Number.isFinite(Number(cell)));
  const sizeOf = (cell: string | number): number =>
    isNumber || typeof cell === "number" ? Number(cell) : cell.length;
  const sizes = filled.map(sizeOf).sort((one, other) => one - other);
  const rangeOf = (size: number): number => Math.floor((RANGES * sizes.indexOf(size)) / sizes.length);
  const names = Array.from({ length: RANGES }, (_, range) => {
    const own = sizes.filter((size) => rangeOf(size) === range);
    return `${[...new Set([own[0], own.at(-1)])].join(" to ")}${isNumber ? "" : " characters"}`;
  });
  return ({ cells }) => {
    const cell = cells[column] ?? "";
    return cell === "" ? "(empty)" : (names[rangeOf(sizeOf(cell))] ?? "");
  };
}
