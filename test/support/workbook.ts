import { strToU8, zipSync } from "fflate";

/** A number may have a format: its code, or the id of a built-in one. `xml` is all of a cell after `<c`. */
export type Cell =
  string | number | boolean | null | { value: number; format: string | number } | { xml: string };

interface Sheet {
  rows: Cell[][];
  state?: string;
  merges?: string[];
  hiddenRow?: number;
  hiddenColumn?: number;
}

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** The bytes of an .xlsx file with these sheets. `strings` are the XML of its shared strings. */
export function workbookOf(
  given: Record<string, Cell[][] | Sheet>,
  { date1904 = false, strings = [] as string[] } = {},
): Uint8Array {
  const sheets = Object.entries(given).map(([name, sheet], at) => ({
    name,
    n: at + 1,
    ...(Array.isArray(sheet) ? { rows: sheet } : sheet),
  }));
  const each = (make: (sheet: Sheet & { name: string; n: number }) => string) => sheets.map(make).join("");
  const relation = (id: string, kind: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${kind}" Target="${target}.xml"/>`;
  const formats: (string | number)[] = [0];
  const files = {
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr date1904="${date1904}"/><sheets>${each(({ name, n, state = "visible" }) => `<sheet name="${name}" sheetId="${n}" state="${state}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${each(({ n }) => relation(`r${n}`, "worksheet", `worksheets/sheet${n}`))}${relation("a", "styles", "/xl/styles")}${relation("b", "sharedStrings", "strings")}</Relationships>`,
    ...Object.fromEntries(
      sheets.map((sheet) => [`xl/worksheets/sheet${sheet.n}.xml`, sheetOf(sheet, formats)]),
    ),
    "xl/styles.xml": stylesOf(formats),
    "xl/strings.xml": `<x:sst ${MAIN.replace("=", ":x=")}>${strings.map((xml) => `<x:si>${xml}</x:si>`).join("")}</x:sst>`,
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

function sheetOf(
  { rows, merges = [], hiddenRow, hiddenColumn }: Sheet,
  formats: (string | number)[],
): string {
  const cellOf = (cell: Cell, place: string) => {
    if (cell === null) return "";
    if (typeof cell === "string") return `<c r="${place}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    if (typeof cell !== "object")
      return `<c r="${place}"${typeof cell === "boolean" ? ' t="b"' : ""}><v>${Number(cell)}</v></c>`;
    if ("xml" in cell) return `<c ${cell.xml}</c>`;
    return `<c r="${place}" s="${formats.push(cell.format) - 1}"><v>${cell.value}</v></c>`;
  };
  const lines = rows.map(
    (cells, row) =>
      `<row r="${row + 1}"${row + 1 === hiddenRow ? ' hidden="1"' : ""}>${cells.map((cell, at) => cellOf(cell, "ABCDEF"[at] + (row + 1))).join("")}</row>`,
  );
  const columns = hiddenColumn
    ? `<cols><col min="${hiddenColumn}" max="${hiddenColumn}" hidden="1"/></cols>`
    : "";
  return `<worksheet ${MAIN}>${columns}<sheetData>${lines.join("")}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`;
}

function stylesOf(formats: (string | number)[]): string {
  const ids = formats.map((format, at) => (typeof format === "number" ? format : 164 + at));
  const own = formats.map((format, at) =>
    typeof format === "number" ? "" : `<numFmt numFmtId="${ids[at]}" formatCode='${format}'/>`,
  );
  return `<styleSheet ${MAIN}><numFmts>${own.join("")}</numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>${ids.map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;
}
