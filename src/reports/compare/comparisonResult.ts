import type { Look } from "../../record/comparison";
import { lengthOf } from "../../record/components";
import type { Ending } from "../../record/events";
import type { RunState } from "../../record/state";
import type { SavedRun } from "../../runs/journal";
import { paragraphs } from "../../text/quote";
import { counted } from "../../text/figures";
import { spendText } from "../figures";
import { jsonResult, type JsonResult } from "../result";
import { sideBySide, sideBySideText, usesOf } from "../sideBySide";
import { sliceSentence, worseSlices } from "../slices";
import { resultSentence } from "../verdictText";
import { changedRows, changedRowsText } from "./changedRows";
import { isShownWorse } from "./lookText";

/** What `gepa compare --json` prints. Add to it, and never rename or remove. */
export interface ComparisonJson extends Ending, Pick<JsonResult, "usage" | "warnings"> {
  sentence: string;
  isWorse: boolean;
  /** The other version, and then the prompt as it is. The figures are means of one call, and null is unknown. */
  sides: (Record<"cost" | "tokens" | "seconds", number | null> & { name: string; characters: number })[];
  look: (Omit<Look, "brokenMustPass"> & { brokenMustPass: Place[] }) | null;
  /** Null unless a confirmation was asked for. */
  verdict: JsonResult["verdict"] | null;
  worseSlices: { column: string; value: string; rows: number; scores: [number, number] }[];
  rows: (Place & { change: "fixed" | "broken"; row: Cells; sides: Cells[] })[];
  runDir: string;
}

type Cells = Record<string, string>;
interface Place {
  file?: string;
  line?: number;
}

const ROWS_LISTED = 10;

/** The answer, the figures, and then the rows. It holds their text, so it is for the user's own eyes. */
export async function comparisonText({ journal, state }: SavedRun, listsAll = false): Promise<string> {
  const table = sideBySide(state);
  const slices = worseSlices(state).map((slice) => sliceSentence(state, slice, true));
  return paragraphs(
    resultSentence(state),
    table && sideBySideText(table),
    slices.length > 0 && ["These slices got worse:", ...slices].join("\n  "),
    changedRowsText(
      await changedRows(state, listsAll ? Infinity : ROWS_LISTED, journal.eventAt.bind(journal)),
    ),
  );
}

export function comparisonUsageText(state: RunState): string {
  return `${counted(state.usage.evaluatorCalls, "evaluator call")}, ${spendText(state)}`;
}

export async function comparisonJson({ journal, state }: SavedRun, ending: Ending): Promise<ComparisonJson> {
  const { look, setup, candidates } = state;
  const { verdict, usage, warnings } = jsonResult(state, ending);
  const placeOf = (id: string): Place => {
    const { file, line } = state.rows.find((row) => row.id === id) ?? {};
    return { file, line };
  };
  const uses = usesOf(state);
  const changed = await changedRows(state, Infinity, journal.eventAt.bind(journal));
  return {
    ...ending,
    sentence: verdict.sentence,
    isWorse: isShownWorse(state),
    sides: candidates.map(({ components }, side) => ({
      name: setup?.comparison?.names[side] ?? "",
      characters: lengthOf(components),
      cost: uses.cost?.[side] ?? null,
      tokens: uses.tokens?.[side] ?? null,
      seconds: uses.seconds?.[side] ?? null,
    })),
    look: look ? { ...look, brokenMustPass: look.brokenMustPass.map(placeOf) } : null,
    verdict: setup?.comparison?.confirms && look ? verdict : null,
    worseSlices: worseSlices(state).map(({ column, value, rows, scores }) => ({
      ...{ column, value, scores },
      rows: rows.length,
    })),
    rows: changed.rows.map(({ id, fields, sides }) => ({
      ...placeOf(id),
      change: sides[1]?.isBetter ? "fixed" : "broken",
      row: Object.fromEntries(fields),
      sides: sides.map((side) => Object.fromEntries(side.fields)),
    })),
    usage,
    warnings,
    runDir: journal.folder,
  };
}
