import { cellOf } from "../../datasets/columns";
import type { Quote } from "../../record/events";
import type { Row } from "../../record/row";
import { leavesOf, parsedJson } from "../../text/json";
import { wordsIn } from "../../text/words";

/** So many words in a row are hardly ever the same by chance. */
const COPIED_WORDS = 6;
/** A shorter cell, such as "yes" or "table", is also an ordinary word of any prompt. */
const LEAST_CELL_LENGTH = 8;
const MARK_LENGTH = 80;

export interface QuotedRows {
  rows: readonly Row[];
  /** The columns that the model is sent, by which a row is known in a text. */
  sentColumns: readonly string[];
  /** A prompt must name its labels, so they are no row's own text. */
  labels: ReadonlySet<string>;
}

/** Finds the text of rows in a candidate. What the seed already held is the user's own. */
export class Quotes {
  private readonly seed: Words;
  private readonly cellWords = new Map<string, string[]>();

  constructor(
    private readonly source: QuotedRows,
    seed: string,
  ) {
    this.seed = new Words(seed);
  }

  /** Whether it has a whole cell of any column, or a run of words from one. */
  hasAny(text: string): boolean {
    const words = new Words(text);
    return this.source.rows.some((row) =>
      this.ownCellsOf(row).some((cell) => this.piecesOf(cell, words).length > 0),
    );
  }

  /** The rows that it holds whole, and then those that it takes to explain the other words that it has from rows. */
  in(text: string): Quote[] {
    const words = new Words(text);
    const found = this.source.rows.map((row) => ({
      row,
      whole: this.lineOfWhole(row, words),
      pieces: this.telltalesOf(row).flatMap((cell) => this.piecesOf(cell, words)),
    }));
    // Rows may share a greeting or a footer, which is no sign of any more of them.
    const explained = new Set(found.flatMap(({ whole, pieces }) => (whole === undefined ? [] : pieces)));
    return found
      .sort((one, other) => other.pieces.length - one.pieces.length)
      .flatMap(({ row, whole, pieces }) => {
        const own = pieces.find((piece) => !explained.has(piece));
        const line = whole ?? (own && words.lineOf(own));
        if (line === undefined) return [];
        for (const piece of pieces) explained.add(piece);
        return { rowId: row.id, line: line.slice(0, MARK_LENGTH).toWellFormed() };
      });
  }

  /** Where the text has the row's longest sent cell, if it has them all. */
  private lineOfWhole(row: Row, words: Words): string | undefined {
    const linesIn = (text: Words): (string | undefined)[] =>
      this.sentCellsOf(row).map((cell) =>
        // A short cell counts only where it ends a line, as it does in an example.
        cell.length < LEAST_CELL_LENGTH
          ? text.lines.find((line) => line.endsWith(`: ${cell}`))
          : text.lineOf(this.wordsOf(cell).join(" ")),
      );
    const lines = linesIn(words);
    return lines.includes(undefined) || !linesIn(this.seed).includes(undefined) ? undefined : lines[0];
  }

  /** The runs of a cell's words that the text has and the seed has not. A cell of few words is one run. */
  private piecesOf(cell: string, words: Words): string[] {
    const own = this.wordsOf(cell);
    const length = Math.min(own.length, COPIED_WORDS);
    const pieces: string[] = [];
    let known = 0;
    for (const [at, word] of own.entries()) {
      known = words.vocabulary.has(word) ? known + 1 : 0;
      const run = known >= length && own.slice(at + 1 - length, at + 1);
      if (run && words.has(run) && !this.seed.has(run)) pieces.push(run.join(" "));
    }
    return pieces;
  }

  /** The few words of a side column, such as "live chat", may well stand in a rule without being a quotation. */
  private telltalesOf(row: Row): string[] {
    const [longest] = this.sentCellsOf(row);
    return this.ownCellsOf(row).filter(
      (cell) => cell === longest || this.wordsOf(cell).length >= COPIED_WORDS,
    );
  }

  private ownCellsOf(row: Row): string[] {
    return cellsIn(row.value)
      .map((cell) => cell.trim())
      .filter((cell) => cell.length >= LEAST_CELL_LENGTH && !this.source.labels.has(cell));
  }

  /** The longest comes first. */
  private sentCellsOf(row: Row): string[] {
    return this.source.sentColumns
      .flatMap((name) => cellOf(row, name)?.trim() || [])
      .sort((one, other) => other.length - one.length);
  }

  private wordsOf(cell: string): string[] {
    const words = this.cellWords.get(cell) ?? wordsOf(cell);
    this.cellWords.set(cell, words);
    return words;
  }
}

/** JSON text is read for its values, since its keys are a format, and an escape such as `\n` runs into the next word. */
export function cellsIn(value: unknown): string[] {
  return leavesOf(value).flatMap((leaf) => {
    if (typeof leaf !== "string") return JSON.stringify(leaf);
    const json = /^\s*[[{]/.test(leaf) ? parsedJson(leaf) : undefined;
    return json === undefined ? leaf : cellsIn(json);
  });
}

/** A text, in which to look for words that have single spaces between them. */
class Words {
  readonly lines: string[];
  readonly vocabulary: Set<string>;
  private readonly spaced: string[];
  private readonly all: string;
  private readonly runs: Set<string>;

  constructor(text: string) {
    this.lines = text.split("\n");
    const byLine = this.lines.map(wordsOf);
    const words = byLine.flat();
    this.vocabulary = new Set(words);
    this.runs = new Set(words.map((_, at) => words.slice(at, at + COPIED_WORDS).join(" ")));
    this.spaced = byLine.map((some) => some.map((word) => ` ${word}`).join(""));
    this.all = `${this.spaced.join("")} `;
  }

  has(words: readonly string[]): boolean {
    const run = words.join(" ");
    return words.length === COPIED_WORDS ? this.runs.has(run) : this.all.includes(` ${run} `);
  }

  /** The line on which they start. */
  lineOf(run: string): string | undefined {
    let left = this.all.indexOf(` ${run} `);
    return left < 0 ? undefined : this.lines[this.spaced.findIndex(({ length }) => (left -= length) < 0)];
  }
}

/** In lower case, and with no punctuation. */
function wordsOf(text: string): string[] {
  return wordsIn(text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, " "));
}
