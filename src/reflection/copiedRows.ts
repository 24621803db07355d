import type { Proposal } from "../record/events";
import { fieldsOf, type Row } from "../record/row";
import { isAnswer, statementsOf } from "../text/statements";

/** A copy is this many of a cell's words in a row, or three quarters of a shorter cell's. Fewer are a label. */
const RUN_OF_WORDS = { least: 4, most: 8 };
const MOST_CHARACTERS_READ = 20_000;

/** In scripts that put no space between words, each character counts as one. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}_]+/gu;

/** Keeps a proposal from learning rows by heart, which would raise its score on them and on nothing else. */
export class CopiedRows {
  /** A cell that several rows share is a label or a standing text, and so is fair to name. */
  private readonly shared = new Set<string>();

  constructor(rows: readonly Row[]) {
    const seen = new Set<string>();
    for (const [, text] of rows.flatMap(fieldsOf)) (seen.has(text) ? this.shared : seen).add(text);
  }

  /** @param mayDropLines a prompt can do without a line. Code can't, so there a copy is refused. */
  withoutCopies(text: string, parent: string, shown: readonly Row[], mayDropLines: boolean): Proposal {
    const inParent = ` ${wordsOf(parent).join(" ")} `;
    const runs = shown
      .flatMap(fieldsOf)
      .flatMap(([, cell]) =>
        this.shared.has(cell) ? [] : runsOf(wordsOf(cell.slice(0, MOST_CHARACTERS_READ))),
      );
    const copiedIn = (part: string): string | undefined => {
      const words = ` ${wordsOf(part).join(" ")} `;
      return runs.find((run) => words.includes(run) && !inParent.includes(run));
    };
    const copied = copiedIn(text);
    if (copied === undefined) return { text };

    const lines = statementsOf(text);
    const dropped = lines.map((line) => copiedIn(line) !== undefined);
    const parentLines = new Set(statementsOf(parent));
    // The answer that follows a copied input goes with it.
    const answersCopy = (line: string, at: number): boolean =>
      dropped[at - 1] === true && !parentLines.has(line) && isAnswer(line);
    const rest = lines.filter((line, at) => !dropped[at] && !answersCopy(line, at)).join("\n");
    const leavesAChange = rest.trim() !== "" && rest.trim() !== parent.trim() && copiedIn(rest) === undefined;
    return mayDropLines && leavesAChange
      ? { text: rest }
      : { refusal: `The proposal copied a row ("${copied.trim()}"), which would help on no other input.` };
  }
}

function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
}

function runsOf(words: readonly string[]): string[] {
  const length = Math.min(RUN_OF_WORDS.most, Math.max(RUN_OF_WORDS.least, Math.ceil(0.75 * words.length)));
  return Array.from(
    { length: Math.max(0, words.length - length + 1) },
    (_, at) => ` ${words.slice(at, at + length).join(" ")} `,
  );
}
