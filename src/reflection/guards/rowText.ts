import { cellOf } from "../../datasets/columns";
import type { Components, Quote } from "../../record/events";
import type { Row } from "../../record/row";
import { leavesOf, parsedJson } from "../../text/json";
import { privateValuesIn } from "./privateValues";

export const ROW_TEXT_POLICIES = ["safe", "none", "all"] as const;
export type RowTextPolicy = (typeof ROW_TEXT_POLICIES)[number];

const RULES: Record<RowTextPolicy, string | undefined> = {
  safe: "Copy no email address, phone number, card number or key from a row.",
  none: "Copy no text from a row, not even a phrase or a name. Make up any example that you give, and put what you learn in your own words.",
  all: undefined,
};

/** So many words in a row are hardly ever the same by chance. */
const COPIED_WORDS = 6;
/** A shorter cell, such as "yes" or "table", is also an ordinary word of any prompt. */
const LEAST_CELL_LENGTH = 8;
const MARK_LENGTH = 80;

interface Source {
  rows: readonly Row[];
  /** The columns that the model is sent, by which a row is known in a text. */
  sentColumns: readonly string[];
  /** A prompt must name its labels, so they are no row's own text. */
  labels: ReadonlySet<string>;
  seed: Components;
}

/** What a candidate holds of the user's rows, and whether it may. What the seed already held is the user's own. */
export class RowText {
  private readonly seed: string;
  private readonly seedLines: Set<string>;
  private ofRows?: Set<string>;

  constructor(
    readonly policy: RowTextPolicy,
    private readonly source: Source,
  ) {
    this.seed = Object.values(source.seed).join("\n");
    this.seedLines = new Set(this.seed.split("\n"));
  }

  /** What the reflection model is told. */
  get rule(): string | undefined {
    return RULES[this.policy];
  }

  mayHold(example: string): boolean {
    return this.policy === "all" || (this.policy === "safe" && privateValuesIn(example).size === 0);
  }

  /** Says what kind of text it holds and never the text, since a refusal is shown and stored. */
  faultOf(components: Components): string | undefined {
    if (this.policy === "all") return undefined;
    const added = this.addedLines(components).join("\n");
    const own = privateValuesIn(this.seed);
    const found = [...privateValuesIn(added)].filter(([value]) => !own.has(value));
    const [, kind] = found.find(([value]) => this.privateValues.has(value)) ?? [];
    if (kind) return `The proposal holds ${kind} from a row.`;
    return this.policy === "none" && this.copies(added) ? "The proposal copies text from a row." : undefined;
  }

  quotesIn(components: Components): Quote[] {
    const lines = this.addedLines(components).map((line) => ({ line, words: wordsOf(line) }));
    const [all, seed] = [lines.map(({ words }) => words).join("\n"), wordsOf(this.seed)];
    return this.source.rows.flatMap((row) => {
      const cells = this.source.sentColumns.map((name) => cellOf(row, name)?.trim() ?? "");
      const [longest = ""] = cells
        .flatMap((cell) => cell.split("\n"))
        .sort((one, other) => other.length - one.length);
      const words = wordsOf(longest);
      if (words.trim() === "" || !all.includes(words) || seed.includes(words)) return [];
      // A short input counts only where it ends a line, as it does in an example.
      const isLong = longest.length >= LEAST_CELL_LENGTH;
      const found = lines.find((one) =>
        isLong ? one.words.includes(words) : one.line.endsWith(`: ${longest}`),
      );
      return found ? { rowId: row.id, line: found.line.slice(0, MARK_LENGTH).toWellFormed() } : [];
    });
  }

  private get privateValues(): Set<string> {
    return (this.ofRows ??= new Set(this.cells.flatMap((cell) => [...privateValuesIn(cell).keys()])));
  }

  private get cells(): string[] {
    return this.source.rows.flatMap((row) => cellsIn(row.value));
  }

  private addedLines(components: Components): string[] {
    return Object.values(components)
      .flatMap((text) => text.split("\n"))
      .filter((line) => !this.seedLines.has(line));
  }

  /** Whether it has a whole cell, or a run of words from one. */
  private copies(added: string): boolean {
    const [words, seed] = [wordsOf(added), wordsOf(this.seed)];
    const runs = new Set(runsIn(words));
    return this.cells.some((cell) => {
      if (cell.length < LEAST_CELL_LENGTH || this.source.labels.has(cell.trim())) return false;
      const own = wordsOf(cell);
      const shared = runsIn(own).filter((run) => runs.has(run));
      return [...(own.trim() && words.includes(own) ? [own] : []), ...shared].some(
        (one) => !seed.includes(one),
      );
    });
  }
}

/** JSON text is read too, since there an escape such as `\n` would run into the word after it. */
function cellsIn(value: unknown): string[] {
  return leavesOf(value).flatMap((leaf) => {
    if (typeof leaf !== "string") return JSON.stringify(leaf);
    return /^\s*[[{]/.test(leaf) ? [leaf, ...cellsIn(parsedJson(leaf) ?? null)] : leaf;
  });
}

/** In lower case, with one space around each word and no marks. */
function wordsOf(text: string): string {
  return ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, " ");
}

function runsIn(words: string): string[] {
  const all = words.trim().split(" ");
  return all.slice(COPIED_WORDS - 1).map((_, at) => ` ${all.slice(at, at + COPIED_WORDS).join(" ")} `);
}
