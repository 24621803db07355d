import { dateFromSerial, format, getFormatDateInfo, isValidFormat } from "numfmt";

export type NumberFormat = (value: number) => string;

/** A spreadsheet shows this many digits, and stores a few more that are only rounding. */
const DIGITS = 15;

/** The formats that a file names by number alone (ECMA-376, 18.8.30). */
const BUILT_IN: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};

/** How a cell with this format shows a number. */
export function numberFormatOf(id: number, own: string | undefined, firstDay: number): NumberFormat {
  if (isRegionalDate(id, own)) return (days) => isoDate(days + firstDay);
  const pattern = own ?? BUILT_IN[id];
  if (!pattern || /^(general|@)$/i.test(pattern) || !isValidFormat(pattern)) return plainNumber;
  const offset = getFormatDateInfo(pattern).type.startsWith("date") ? firstDay : 0;
  // Spaces at the ends only align the column.
  return (value) => format(pattern, value + offset, { nbsp: false }).trim();
}

export function plainNumber(value: number): string {
  return String(Number(value.toPrecision(DIGITS)));
}

/** Each computer shows these dates in its own way, and a row must be the same on all of them. */
function isRegionalDate(id: number, own: string | undefined): boolean {
  if (id === 14 || id === 22) return true;
  if (own !== undefined) return /^\[\$-(F800|x-sysdate)\]/i.test(own);
  return !(id in BUILT_IN) && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58));
}

function isoDate(days: number): string {
  const hasTime = dateFromSerial(days).slice(3).some(Boolean);
  return format(days < 1 ? "h:mm:ss" : hasTime ? 'yyyy-mm-dd"T"hh:mm:ss' : "yyyy-mm-dd", days);
}
