import { strToU8, zipSync } from "fflate";

type Cell = string | number | boolean | null;

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** The bytes of an .xlsx file with these sheets. */
export function workbookOf(sheets: Record<string, Cell[][]>): Uint8Array {
  const each = (make: (name: string, number: number) => string) =>
    Object.keys(sheets)
      .map((name, at) => make(name, at + 1))
      .join("");
  const files = {
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${each((_, n) => `<Relationship Id="r${n}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, at) => [`xl/worksheets/sheet${at + 1}.xml`, sheetOf(rows)]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

function sheetOf(rows: Cell[][]): string {
  const cellOf = (cell: Cell, place: string) => {
    if (cell === null) return "";
    if (typeof cell === "string") return `<c r="${place}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    return `<c r="${place}"${typeof cell === "boolean" ? ' t="b"' : ""}><v>${Number(cell)}</v></c>`;
  };
  const lines = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, at) => cellOf(cell, "ABCDEF"[at] + (row + 1))).join("")}</row>`,
  );
  return `<worksheet ${MAIN}><sheetData>${lines.join("")}</sheetData></worksheet>`;
}
