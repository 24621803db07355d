import type { RunState } from "../../record/state";
import { clip } from "../../text/clip";
import { counted } from "../../text/figures";
import type { Fields, ReadEvent } from "../details";
import { indented } from "../evaluationText";
import { comparison, type Comparison } from "../panel/comparison";
import { seedAndLeader } from "../slices";

const SHOWN_CHARACTERS = 1000;

/** The search rows that the leader fixed or broke, the broken ones first. Sealed rows are never among them. */
export async function changedRows(state: RunState, most: number, read: ReadEvent): Promise<Comparison> {
  const ids = seedAndLeader(state);
  return ids ? comparison(state, ids, most, read) : { sentence: "", total: 0, rows: [] };
}

/** Each row, with one side's output under the other's. */
export function changedRowsText({ rows, total }: Comparison): string {
  const listed = (fields: Fields): string =>
    fields.map(([name, text]) => `${name}: ${clip(text, SHOWN_CHARACTERS)}`).join("\n");
  const parts = rows.map(({ place = "The text", fields, sides }) => {
    const outputs = sides.map(({ name, fields: own }) => `With ${name}:\n${indented(listed(own))}`);
    const body = [listed(fields), ...outputs].filter(Boolean).join("\n");
    return `${sides[1]?.isBetter ? "Fixed" : "Broken"}: ${place}\n${indented(body)}`;
  });
  const rest = total - rows.length;
  return [...parts, ...(rest > 0 ? [`${counted(rest, "more row")} changed.`] : [])].join("\n\n");
}
