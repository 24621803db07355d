import { ties } from "../../record/arithmetic";
import { resultsOf } from "../../record/estimates";
import { advantage, scoreOf } from "../../record/scores";
import type { RunState } from "../../record/state";
import { counted } from "../../text/figures";
import { cellFields, rowFields, type Fields, type ReadEvent } from "../details";
import { placeOf } from "../evaluationText";

/** Two candidates on the rows where their scores differ. */
export interface Comparison {
  sentence: string;
  total: number;
  rows: DifferingRow[];
}

interface DifferingRow {
  id: string;
  /** Undefined for a task with no rows. */
  place?: string;
  fields: Fields;
  sides: { name: string; isBetter: boolean; fields: Fields }[];
}

/**
 * The rows that the second one broke come first, since they are what might stop a user from accepting it.
 * Two raced candidates have seldom run the same rows, so relatives stand in as they do for the scores, by name.
 */
export async function comparison(
  state: RunState,
  ids: readonly [string, string],
  most: number,
  read: ReadEvent,
): Promise<Comparison> {
  const [ones, others] = ids.map((id) => resultsOf(state, id));
  const shared = state.rows.flatMap((row) => {
    const [one, other] = [ones?.get(row.id), others?.get(row.id)];
    if (!one || !other || one.cell === other.cell) return [];
    const [before, after] = [scoreOf(one.cell), scoreOf(other.cell)];
    const isSame = before === undefined || after === undefined ? before === after : ties(before, after);
    const isOwn = one.candidateId === ids[0] && other.candidateId === ids[1];
    return { row, sides: [one, other], isOwn, gain: isSame ? 0 : advantage(state, after, before) };
  });
  const differing = shared
    .filter(({ gain }) => gain !== 0)
    .sort(
      (first, second) =>
        Math.sign(first.gain) - Math.sign(second.gain) ||
        Number(second.isOwn) - Number(first.isOwn) ||
        Math.abs(second.gain) - Math.abs(first.gain),
    );
  const worse = differing.filter(({ gain }) => gain < 0).length;
  const borrowed = shared.filter(({ isOwn }) => !isOwn).length;

  const rows = differing.slice(0, most).map(async ({ row, sides, gain }) => ({
    id: row.id,
    place: row.file === undefined ? undefined : placeOf(row),
    fields: await rowFields(row, read),
    sides: await Promise.all(
      sides.map(async ({ candidateId, cell }, side) => ({
        name: candidateId === ids[side] ? candidateId : `${candidateId}, for ${ids[side] ?? ""}`,
        isBetter: gain > 0 === (side === 1),
        fields: await cellFields(cell, read),
      })),
    ),
  }));
  const sentences = [
    `Of ${counted(shared.length, "search row")}, ${ids[1]} is better on ${differing.length - worse} and worse on ${worse}.`,
    borrowed > 0 && `On ${borrowed} of them, a relative stands in for one that has not run the row.`,
  ];
  return {
    sentence: shared.length === 0 ? "They have run no row in common." : sentences.filter(Boolean).join(" "),
    total: differing.length,
    rows: await Promise.all(rows),
  };
}
