import { posix } from "node:path";
import { withLineFeeds } from "../../text/decode";
import { type Archive, type Element, isSet } from "./archive";
import { type NumberFormat, numberFormatOf } from "./numberFormats";

/** What a workbook's sheets share. */
export interface Book {
  sheets: { name: string; path: string; hidden: boolean }[];
  strings: string[];
  /** By a cell's style. */
  formats: NumberFormat[];
  /** The day that its dates count from, as a day since 1900. */
  firstDay: number;
}

const DAYS_FROM_1900_TO_1904 = 1462;

export function bookIn(archive: Archive): Book {
  const parts: { id?: string; kind: string; path: string }[] = [];
  archive.read("xl/_rels/workbook.xml.rels", {
    Relationship: ({ attributes: { Id, Type = "", Target = "" } }) => {
      const path = Target.startsWith("/") ? Target.slice(1) : posix.join("xl", Target);
      parts.push({ id: Id, kind: posix.basename(Type), path });
    },
  });

  const book: Book = { sheets: [], strings: [], formats: [], firstDay: 0 };
  archive.read("xl/workbook.xml", {
    workbookPr: ({ attributes }) => {
      if (isSet(attributes.date1904)) book.firstDay = DAYS_FROM_1900_TO_1904;
    },
    sheet: ({ attributes: { name = "", state = "visible", ...others } }) => {
      const [, id] = Object.entries(others).find(([key]) => key.endsWith(":id")) ?? [];
      const part = parts.find((one) => one.id === id);
      if (part?.kind === "worksheet")
        book.sheets.push({ name, path: part.path, hidden: state !== "visible" });
    },
  });
  for (const { kind, path } of parts.filter((part) => archive.has(part.path))) {
    if (kind === "sharedStrings") book.strings = stringsIn(archive, path);
    if (kind === "styles") book.formats = formatsIn(archive, path, book.firstDay);
  }
  return book;
}

/** One piece of a cell's text. A phonetic guide above Japanese text is no part of it. */
export function pieceOf({ text, parent }: Element): string {
  return parent === "rPh" ? "" : text;
}

/** Characters that XML can't hold are written as `_x000D_`. */
export function unescaped(text: string): string {
  return withLineFeeds(
    text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))),
  );
}

function stringsIn(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  let text = "";
  archive.read(path, {
    t: (element) => (text += pieceOf(element)),
    si: () => {
      strings.push(unescaped(text));
      text = "";
    },
  });
  return strings;
}

function formatsIn(archive: Archive, path: string, firstDay: number): NumberFormat[] {
  const patterns = new Map<number, string | undefined>();
  const ids: number[] = [];
  archive.read(path, {
    numFmt: ({ attributes, parent }) => {
      if (parent === "numFmts") patterns.set(Number(attributes.numFmtId), attributes.formatCode);
    },
    xf: ({ attributes, parent }) => {
      if (parent === "cellXfs") ids.push(Number(attributes.numFmtId ?? 0));
    },
  });
  return ids.map((id) => numberFormatOf(id, patterns.get(id), firstDay));
}
