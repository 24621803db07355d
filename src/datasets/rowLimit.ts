import { type Problem, problemInFile } from "../problem";

export const MOST_ROWS = 500_000;
/** Room for a table's header and title. */
const LINES_ABOVE = 20;

export function tooManyRows(file: string): Problem {
  return problemInFile(
    file,
    undefined,
    `the file has more rows than the limit of ${MOST_ROWS}. Use a sample of them.`,
  );
}

// Parsing millions of rows takes long and fills the memory, so these count them first. In doubt they count too few.

export function hasTooManyRows(text: string, extension: string): boolean {
  if (text.length < 2 * MOST_ROWS) return false;
  if (/^\.[ct]sv$/.test(extension)) return isTableTooLong(text);
  return /^\.ya?ml$/.test(extension) ? isYamlTooLong(text) : isJsonTooLong(text, extension !== ".json");
}

function isTableTooLong(text: string): boolean {
  let [records, mayOpen, isFilled] = [0, true, false];
  for (let at = 0; at < text.length && records <= MOST_ROWS + LINES_ABOVE; at++) {
    const letter = text[at];
    if (letter === '"' && mayOpen) {
      // The second of a doubled quote opens the cell again.
      at = text.indexOf('"', at + 1);
      if (at < 0) return false;
      isFilled = true;
    } else if (letter === "\n") {
      records += Number(isFilled);
      mayOpen = true;
      isFilled = false;
    } else if (letter === "," || letter === "\t" || letter === ";" || letter === "|") mayOpen = true;
    else if (letter !== " ") {
      mayOpen = false;
      isFilled = true;
    }
  }
  return records > MOST_ROWS + LINES_ABOVE;
}

function isYamlTooLong(text: string): boolean {
  if (/^\s*\[/.test(text)) return isJsonTooLong(text);
  // Rows are documents, or the items of the outermost list.
  let [indent, items, documents] = [Infinity, 0, 0];
  for (const [, spaces, more] of text.matchAll(/^( *)-(--)?(?=\s)/gm)) {
    const { length = 0 } = spaces ?? {};
    if (more) documents += Number(length === 0);
    else if (length < indent) [indent, items] = [length, 1];
    else if (length === indent) items++;
    if (Math.max(items, documents - 1) > MOST_ROWS) return true;
  }
  return false;
}

/** Rows are the lines, or the items of the outermost array, or of an array or a column in the one outermost object. */
function isJsonTooLong(text: string, isLines = false): boolean {
  const mayWrap = !isLines && /^\s*\{/.test(text);
  let [depth, lines, outer, inner] = [0, 0, 0, 0];
  let [inString, isFilled] = [false, false];
  for (let at = 0; at < text.length; at++) {
    const letter = text[at];
    if (letter === "\n") {
      if (depth === 0 && isFilled) lines++;
      inString = isFilled = false;
    } else if (inString) {
      if (letter === "\\") at++;
      else if (letter === '"') inString = false;
    } else if (letter === "/") {
      const end = text.indexOf("\n", at);
      at = (end < 0 ? text.length : end) - 1;
    } else if (letter === "[" || letter === "{") {
      if (++depth === 1) outer = 0;
      if (depth === 2) inner = 0;
    } else if (letter === ",") {
      if (depth === 1) outer++;
      if (depth === 2 && mayWrap) inner++;
    } else if (letter !== " ") {
      isFilled = true;
      if (letter === '"') inString = true;
      else if (letter === "]" || letter === "}") depth--;
    }
    if (lines > MOST_ROWS || outer > MOST_ROWS || inner > MOST_ROWS) return true;
  }
  return false;
}

/** @param xml of one sheet. Rows that only carry a style end otherwise. */
export function isSheetTooLong(xml: Uint8Array): boolean {
  const bytes = Buffer.from(xml.buffer, xml.byteOffset, xml.byteLength);
  let [at, rows] = [0, 0];
  while (rows <= MOST_ROWS + LINES_ABOVE && (at = bytes.indexOf("</c></row>", at) + 1) > 0) rows++;
  return rows > MOST_ROWS + LINES_ABOVE;
}
