import { cellOf, DEFAULT_COLUMNS } from "../../datasets/columns";
import { labelGivenBy, labelKeyOf, labelsOf } from "../../datasets/labels";
import { candidateIn } from "../../record/lookup";
import { isPerfect, scoreIn } from "../../record/scores";
import type { RunState } from "../../record/state";
import type { ReadEvent } from "../details";
import { gainFigure, scaleOf, scoreText } from "../scores";
import { gotWorse, sliceColumns, slicesBy } from "../slices";

/** Where one candidate does well and badly, beside another. */
export interface Breakdown {
  columns: string[];
  column?: string;
  slices: { value: string; rows: number; scores: string[]; change: string; isWorse: boolean }[];
  /** Undefined unless the right answers are a few labels. */
  confusion?: Confusion;
}

export interface Confusion {
  /** The answers that were given: the labels, and then any that stand for none. */
  given: string[];
  /** For each right answer, the ids of its rows by the answer given. */
  lines: { label: string; cells: string[][] }[];
}

/** A larger table can't be read. Scores by the answer's column still show each label. */
const MOST_LABELS = 30;
const [NO_LABEL, FAILED] = ["(no label)", "(failed)"];

/** Scores of the two `ids`, and the confusion matrix of `shownId`. */
export async function breakdown(
  state: RunState,
  { ids, shownId, column: wanted }: { ids: readonly [string, string]; shownId: string; column?: string },
  read: ReadEvent,
): Promise<Breakdown> {
  const [columns, scale] = [sliceColumns(state), scaleOf(state.setup)];
  const column = columns.find((name) => name === wanted) ?? columns[0];
  const slices = (column === undefined ? [] : slicesBy(state, ids, column)).map((slice) => ({
    value: slice.value,
    rows: slice.rows.length,
    scores: slice.scores.map((score) => scoreText(score, scale)),
    change: gainFigure(slice.scores[1] - slice.scores[0], scale === "speed" ? "plain" : scale),
    isWorse: gotWorse(slice),
  }));
  return { columns, column, slices, confusion: await confusionOf(state, shownId, read) };
}

async function confusionOf(state: RunState, id: string, read: ReadEvent): Promise<Confusion | undefined> {
  const { expected } = state.setup?.columns ?? DEFAULT_COLUMNS;
  const cells = candidateIn(state, id)?.cells;
  const results = [];
  for (const { id: rowId, position } of state.rows) {
    const cell = cells?.get(rowId);
    if (!cell) continue;
    const [used, evaluated] = await Promise.all([read(position), read(cell.position)]);
    if (used.type === "rowUsed" && evaluated.type === "evaluated")
      results.push({ row: used.row, outcome: evaluated.outcome });
  }
  const rights = labelsOf(
    results.map(({ row }) => row),
    expected,
  );
  const spellings = new Map([...rights.values()].map((label) => [labelKeyOf(label), label]));
  const labels = [...spellings.values()].sort();
  const hasOutputs = results.some(({ outcome }) => outcome.output !== undefined);
  if (labels.length < 2 || labels.length > MOST_LABELS || !hasOutputs) return undefined;

  const answers = results.flatMap(({ row, outcome }) => {
    const right = spellings.get(labelKeyOf(cellOf(row, expected) ?? ""));
    if (!right) return [];
    if (outcome.status === "failed") return { id: row.id, right, given: FAILED };
    const named = spellings.get(labelGivenBy(outcome.output ?? "", [...spellings.keys()]) ?? "");
    const given = isPerfect(state, scoreIn(outcome)) ? right : (named ?? NO_LABEL);
    // The right label in a form that the checks refuse is no right answer.
    const isRefused = given === right && outcome.score === state.setup?.range?.[0];
    return { id: row.id, right, given: isRefused ? NO_LABEL : given };
  });
  const given = [
    ...labels,
    ...[NO_LABEL, FAILED].filter((name) => answers.some((one) => one.given === name)),
  ];
  const idsWith = (label: string, name: string): string[] =>
    answers.flatMap((one) => (one.right === label && one.given === name ? one.id : []));
  return {
    given,
    lines: labels.map((label) => ({ label, cells: given.map((name) => idsWith(label, name)) })),
  };
}
