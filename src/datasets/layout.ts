import { type Columns, matchingName } from "./columns";
import { isFilled, splitRecords, type TableRecord } from "./records";

export interface Layout {
  delimiter: string;
  headerLine: number;
  /** The header has a space after each delimiter, so spaces around cells are not data. */
  spaced: boolean;
}

/**
 * Finds a table's delimiter and header together. Papaparse's own guess counts cells from the first line
 * on, so a title or a single column of prose misleads it.
 */
export function findLayout(text: string, columns: Columns, declared?: string): Layout {
  const samples = (declared === undefined ? DELIMITERS : [declared]).map((delimiter) => ({
    delimiter,
    records: splitRecords(text, delimiter, SAMPLE_RECORDS),
  }));
  const guess =
    best(samples.map((sample) => byNames(sample, columns))) ?? best(samples.map((sample) => byShape(sample)));
  if (!guess || guess.header.cells.length === 1) {
    const header = guess?.header ?? samples[0]?.records[0];
    return { delimiter: declared ?? NO_DELIMITER, headerLine: header?.line ?? 1, spaced: false };
  }
  const { delimiter, header } = guess;
  const spaced = header.cells.slice(1).every((cell) => cell.startsWith(" "));
  return { delimiter, headerLine: header.line, spaced };
}

/** For a table whose cells are already apart. */
export function headerLineOf(records: readonly TableRecord[], columns: Columns): number {
  const sample = { delimiter: NO_DELIMITER, records: records.slice(0, SAMPLE_RECORDS) };
  return ((byNames(sample, columns) ?? byShape(sample))?.header ?? records[0])?.line ?? 1;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** Keeps each line of a one-column file whole, commas and all. */
export const NO_DELIMITER = "\0";
const SAMPLE_RECORDS = 200;
const MAX_TITLE_RECORDS = 10;

interface Sample {
  delimiter: string;
  records: TableRecord[];
}

interface Guess {
  delimiter: string;
  header: TableRecord;
  merit: number;
}

/** A header that names the task's columns. One name alone could be a cell, so then only a title may precede it. */
function byNames({ delimiter, records }: Sample, columns: Columns): Guess | undefined {
  const top = records.slice(0, MAX_TITLE_RECORDS + 1);
  const hits = ({ cells }: TableRecord): number =>
    [columns.input, columns.expected].filter((column) => matchingName(cells, column) !== undefined).length;
  const header =
    top.find((record) => hits(record) === 2) ??
    top.find((record, index) => hits(record) === 1 && top.slice(0, index).every(isTitle));
  return header && { delimiter, header, merit: header.cells.length };
}

/** The first record of several cells, judged by how many of the records below it are as wide. */
function byShape({ delimiter, records }: Sample): Guess | undefined {
  const index = records.findIndex((record, at) => !isTitle(record) || (at === 0 && isPaddedColumn(records)));
  const header = records[index];
  if (!header || index > MAX_TITLE_RECORDS) return undefined;
  const below = records.slice(index + 1);
  const fit = below.filter(({ cells }) => cells.length === header.cells.length).length / (below.length || 1);
  // In "question⏎Hello, you⏎Well, no" the second line is a sentence, not a header under a title.
  if (index > 0 && (fit <= 0.5 || header.cells.some((cell) => /^ \S/.test(cell)))) return undefined;
  return { delimiter, header, merit: fit + header.cells.length / 1000 };
}

function isTitle({ cells }: TableRecord): boolean {
  return cells.filter(isFilled).length === 1;
}

/** One column, exported with empty ones beside it. */
function isPaddedColumn(records: readonly TableRecord[]): boolean {
  return records.every((record) => record.cells.length > 1 && isTitle(record));
}

function best(guesses: readonly (Guess | undefined)[]): Guess | undefined {
  return guesses.filter((guess) => guess !== undefined).sort((a, b) => b.merit - a.merit)[0];
}
