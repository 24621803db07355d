import { ties } from "../../record/arithmetic";
import { candidateIn } from "../../record/lookup";
import { advantage, scoreOf } from "../../record/scores";
import type { RunState } from "../../record/state";
import { counted } from "../../text/figures";
import { cellFields, rowFields, type Fields, type ReadEvent } from "../details";
import { placeOf } from "../evaluationText";
import { versionName } from "../names";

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
  sides: { candidateId: string; name: string; isBetter: boolean; fields: Fields }[];
}

/** The rows that the second one broke come first, since they are what might stop a user from accepting it. */
export async function comparison(
  state: RunState,
  ids: readonly [string, string],
  most: number,
  read: ReadEvent,
): Promise<Comparison> {
  const [ones, others] = ids.map((id) => candidateIn(state, id)?.cells);
  const shared = state.rows.flatMap((row) => {
    const [one, other] = [ones?.get(row.id), others?.get(row.id)];
    if (!one || !other) return [];
    const [before, after] = [scoreOf(one), scoreOf(other)];
    const isSame = before === undefined || after === undefined ? before === after : ties(before, after);
    return { row, sides: [one, other], gain: isSame ? 0 : advantage(state, after, before) };
  });
  const differing = shared
    .filter(({ gain }) => gain !== 0)
    .sort(
      (first, second) =>
        Math.sign(first.gain) - Math.sign(second.gain) || Math.abs(second.gain) - Math.abs(first.gain),
    );
  const worse = differing.filter(({ gain }) => gain < 0).length;

  const nameOf = (id = ""): string => versionName(state, id);
  const rows = differing.slice(0, most).map(async ({ row, sides, gain }) => ({
    id: row.id,
    place: row.file === undefined ? undefined : placeOf(row),
    fields: await rowFields(row, read),
    sides: await Promise.all(
      sides.map(async (cell, side) => {
        const isBetter = gain > 0 === (side === 1);
        // Of a row's repeats, the latest may be alike on both sides.
        const fields = await cellFields(cell, read, cell.extremes?.[Number(isBetter)]?.position);
        return { candidateId: ids[side] ?? "", name: nameOf(ids[side]), isBetter, fields };
      }),
    ),
  }));
  const sentence = `Of ${counted(shared.length, "example")}, ${nameOf(ids[1])} is better on ${differing.length - worse} and worse on ${worse}.`;
  return {
    sentence: shared.length === 0 ? "They have run no example in common." : sentence,
    total: differing.length,
    rows: await Promise.all(rows),
  };
}
