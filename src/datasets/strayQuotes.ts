import { isFilled, type TableRecord } from "./records";

/**
 * Tabs have two conventions: Excel quotes cells as in CSV, and most other tools write a row on each line, quotes and all.
 * Gives the second reading where every line fits the header and the first would break or join them.
 */
export function unquotedRecords(
  text: string,
  quoted: readonly TableRecord[],
  headerLine: number,
): { records: TableRecord[]; line: number } | undefined {
  const stray = quoted.find((record) => record.hasBrokenQuote || linesOf(record).length > 1);
  if (!stray) return undefined;
  const records = text
    .split("\n")
    .map((line, at) => ({ cells: line.split("\t"), line: at + 1, hasBrokenQuote: false }))
    .filter(({ cells }) => cells.some(isFilled));
  const [header, ...body] = records.filter(({ line }) => line >= headerLine);
  if (!header || body.some(({ cells }) => cells.length !== header.cells.length)) return undefined;
  // In one column, any line fits.
  if (header.cells.length === 1 && !stray.hasBrokenQuote) return undefined;
  const isWrittenWithQuoting =
    header.cells.some((cell) => cell.startsWith('"')) ||
    body.some(({ cells }) => cells.some(hasDoubledQuotes));
  return isWrittenWithQuoting ? undefined : { records, line: stray.line };
}

/**
 * A cell such as `"Best ever" is what I said` was typed and never quoted. Gives the table with each such cell
 * quoted whole, and their lines.
 */
export function withQuotationsQuoted(
  text: string,
  delimiter: string,
  spaced: boolean,
): { text: string; lines: number[] } {
  const ends = `\\n\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quotedCell = `"[^"]*(?:""[^"]*)*" *(?![^${ends}])`;
  const quotation = `"[^"\\n]*(?:""[^"\\n]*)*"(?!")[^${ends}]+`;
  const cells = new RegExp(`(?<=^|[${ends}]${spaced ? " ?" : ""})(?:${quotedCell}|(${quotation}))|\\n`, "g");
  const lines: number[] = [];
  let line = 1;
  const mended = text.replace(cells, (written, typed: string | undefined) => {
    line += written.split("\n").length - 1;
    if (typed === undefined) return written;
    lines.push(line);
    return `"${typed.replaceAll('"', '""')}"`;
  });
  return { text: mended, lines };
}

/** A record whose quoted cell seems to have swallowed rows. Prose has commas too, so there it must also hold another row's cell. */
export function joinedRecord(records: readonly TableRecord[], delimiter: string): TableRecord | undefined {
  const suspects = records.filter((record) => {
    const lines = linesOf(record, delimiter);
    const isRow = (line: string): boolean =>
      !line.startsWith(delimiter) && line.split(delimiter).length === record.cells.length;
    return lines.length > 1 && lines.filter(isRow).length > 1;
  });
  if (suspects.length === 0 || delimiter === "\t") return suspects[0];
  const known = new Set(records.flatMap(({ cells }) => cells.filter(isFilled)));
  const holdsKnown = (cell: string): boolean =>
    cell.includes("\n") &&
    cell.includes(delimiter) &&
    cell.split("\n").some((line) => line.split(delimiter).some((piece) => known.has(piece)));
  return suspects.find(({ cells }) => cells.some(holdsKnown));
}

function linesOf({ cells }: TableRecord, delimiter = ""): string[] {
  return cells.join(delimiter).split("\n");
}

function hasDoubledQuotes(cell: string): boolean {
  const inside = /^"(.*)"$/.exec(cell)?.[1] ?? "";
  return inside.includes('""') && !inside.replaceAll('""', "").includes('"');
}
