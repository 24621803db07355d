import type { Span } from "../anchor";
import { Unreadable, type Format, type StringValue } from "../outline";
import { notebookIn } from "./cells";

/** IPython's own lines, such as `%pip install` and `!ls`. */
const MAGIC = /^(?:%%?|!)(?=[a-z])/gm;

/** Reads a notebook's code cells as one program, and gives every place in terms of the file's JSON. */
export function notebookFormat(python: Format): Format {
  return (source) => {
    const { language, cells: all } = notebookIn(source);
    if (!language.includes("python"))
      throw new Unreadable(
        `this notebook is in ${language}, and only the strings of Python notebooks can be read`,
      );
    const cells = all.filter(({ isCode }) => isCode);
    // Each cell is followed by a line break, which stands for its end.
    const program = cells.map(({ text }) => `${text}\n`).join("");
    const offsets = cells.flatMap((cell) => cell.offsets);
    const outline = python(withoutMagics(python, program));

    const outer = (offset: number): number => offsets[offset] ?? offsets.at(-1) ?? 0;
    const placed = <T extends Span>(span: T): T => ({
      ...span,
      start: outer(span.start),
      end: outer(span.end),
    });
    const cellAt = (offset: number): (typeof cells)[number] | undefined =>
      cells.find(({ offsets }) => (offsets[0] ?? 0) <= offset && offset <= (offsets.at(-1) ?? 0));
    const inner = (offset: number): number | undefined =>
      cellAt(offset) && offsets.findLastIndex((one) => one <= offset);
    const valueOf = (value: StringValue): StringValue => ({
      ...placed(value),
      *rewrites(text) {
        const gap = cellAt(outer(value.start))?.lineGap ?? "";
        for (const rewrite of value.rewrites(text)) {
          const lines = rewrite.source.split(/(?<=\n)/).map((line) => JSON.stringify(line).slice(1, -1));
          yield { ...placed(rewrite), source: lines.join(gap) };
        }
      },
    });
    const orNone = (value: StringValue | undefined): StringValue | undefined => value && valueOf(value);
    return {
      takesShortNames: true,
      faults: outline.faults.map(placed),
      entries: outline.entries.map((entry) => ({
        ...placed(entry),
        key: entry.key && placed(entry.key),
        string: () => orNone(entry.string()),
      })),
      strings: (isWanted = () => true) => outline.strings((span) => isWanted(placed(span))).map(valueOf),
      stringAt: (offset) => {
        const at = inner(offset);
        return at === undefined ? undefined : orNone(outline.stringAt(at));
      },
      around: (offset) => {
        const at = inner(offset);
        return at === undefined ? [] : outline.around(at).map(placed);
      },
    };
  };
}

/** Makes comments of them, but for such a line inside a string. */
function withoutMagics(python: Format, program: string): string {
  const commented = program.replace(MAGIC, (mark) => "#".repeat(mark.length));
  if (commented === program) return program;
  const outline = python(commented);
  return program.replace(MAGIC, (mark, at: number) =>
    outline.stringAt(at) ? mark : "#".repeat(mark.length),
  );
}
