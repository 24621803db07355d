import { cellOf, readableFieldsOf } from "../../datasets/columns";
import type { Revision } from "../../engine/ports";
import type { Trace } from "../../ledger/calls";
import { NO_ROW, type Row } from "../../record/row";
import { reducedSteps, stepsText } from "../../record/steps";
import { clip } from "../../text/clip";
import { digest } from "../../text/digest";
import { counted } from "../../text/figures";
import { quoted, type Paragraph } from "../../text/quote";
import type { Brief } from "../brief";
import { countsOf } from "./counts";

/** The rows without results may take as much room as this many long fields. */
const FIELDS_FOR_OTHERS = 4;
const FIELDS_FOR_A_ROW = 4;
const FIELDS_FOR_STEPS = 3;
/** Room for the mark of a gap, so that a text which was shortened is not cut again. */
const MARK_LENGTH = 50;

/** How a request shows the parent's results, the must-pass rows and other rows, all in one numbering. */
export function rowsPart(
  brief: Brief,
  { parent, component, traces, others = [] }: Revision,
  fieldLength: number,
): { paragraphs: Paragraph[]; rows: Row[]; hasAnswers: boolean } {
  const rows: Row[] = [];
  const numbered = (row: Row): [string, string][] =>
    row === NO_ROW ? [] : [["row", String(rows.push(row))], ...readableFieldsOf(row)];
  const hasAnswer = (row: Row): boolean => Boolean(brief.columns && cellOf(row, brief.columns.expected));
  const listed = (name: string, some: readonly Row[]): string | false => {
    let room = FIELDS_FOR_OTHERS * fieldLength;
    const fitting = some.filter(
      (row) => (room -= textOf(readableFieldsOf(row), fieldLength).length) >= 0 || row === some[0],
    );
    return (
      some.length > 0 && quoted(name, fitting.map((row) => textOf(numbered(row), fieldLength)).join("\n\n"))
    );
  };

  // What a program prints is a log, whose fault may lie anywhere in it.
  const shorten = (text: string): string =>
    brief.requestOf ? text : digest(text, fieldLength - MARK_LENGTH);
  const results = traces.map((trace) => {
    const fields = resultOf(trace).map(([name, text]): [string, string] => [name, shorten(text)]);
    const { steps } = trace.outcome;
    const taken =
      steps && quoted("steps", stepsText(reducedSteps(steps, FIELDS_FOR_STEPS * fieldLength, component)));
    return quoted(
      "result",
      [textOf([...numbered(trace.row), ...fields], fieldLength), taken ?? []].flat().join("\n"),
    );
  });
  const mustPass = listed("must_pass", brief.mustPass ?? []);
  const unlisted = (brief.mustPass ?? []).filter((row) => !rows.includes(row)).length;
  const held = new Set(brief.rowText?.quotesIn(parent).map(({ rowId }) => rowId));
  const unseen = listed(
    "rows",
    others.filter((row) => hasAnswer(row) && !held.has(row.id) && !rows.includes(row)),
  );
  const counts = countsOf(brief, traces);
  const { feedbackColumn } = brief;
  const hasReasons = feedbackColumn !== undefined && rows.some((row) => cellOf(row, feedbackColumn)?.trim());
  const paragraphs = [
    results.length > 0 && "These are its results. A higher score is better.",
    traces.some(({ outcome }) => outcome.steps) &&
      "The output is that of a whole program, whose steps are given in order. A step names the prompts that it sent, and each prompt has only its own step's job to do.",
    ...results,
    counts.length > 0 && `What went wrong there, counted:\n${quoted("counts", counts.join("\n"))}`,
    mustPass && `A version that does worse on any of these rows is thrown away:\n${mustPass}`,
    unlisted > 0 &&
      `So is one that does worse on any of ${counted(unlisted, "more row")}, for which there is no room here.`,
    unseen && `More rows of the same task, with their expected answers:\n${unseen}`,
    hasReasons &&
      `The column "${feedbackColumn}" of a row is what a person said of that case. The model never sees it, so put what it teaches into the text.`,
  ];
  return { paragraphs, rows, hasAnswers: rows.some(hasAnswer) };
}

function resultOf({ outcome }: Trace): [string, string][] {
  const output: [string, string][] = outcome.output === undefined ? [] : [["output", outcome.output]];
  const scores: [string, string | number][] =
    outcome.status === "failed"
      ? [["the evaluation failed", outcome.error]]
      : Object.entries({ ...outcome.objectives, score: outcome.score });
  return [
    ...output,
    ...scores.map(([name, value]): [string, string] => [name, String(value)]),
    ...Object.entries(outcome.diagnostics),
  ];
}

/** Short fields stay whole, and the long ones share the room that is left, so that a huge log can't push out the others. */
function textOf(fields: readonly [string, string][], fieldLength: number): string {
  let [room, share] = [FIELDS_FOR_A_ROW * fieldLength, fieldLength];
  const lengths = fields.map(([, text]) => text.length).sort((one, other) => one - other);
  for (const [at, length] of lengths.entries()) {
    share = Math.min(fieldLength, Math.floor(room / (lengths.length - at)));
    if (length > share) break;
    room -= length;
  }
  const lines = fields.map(([name, text]) => `${name}: ${clip(text, share)}`);
  // With hundreds of columns, their names alone are too many.
  return clip(lines.join("\n"), 2 * FIELDS_FOR_A_ROW * fieldLength);
}
