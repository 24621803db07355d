import { isRecord } from "../text/json";

// How Python writes values, since that is what a Jinja template's own program sends.

/** As `str` has it. What is undefined in a template is empty. */
export function str(value: unknown): string {
  return typeof value === "string" ? value : value === undefined ? "" : repr(value);
}

function repr(value: unknown): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return String(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(", ")}]`;
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([name, field]) => `${repr(name)}: ${repr(field)}`);
    return `{${fields.join(", ")}}`;
  }
  if (typeof value !== "string") return value === null ? "None" : "Undefined";
  const inside = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
  return value.includes("'") && !value.includes('"') ? `"${inside}"` : `'${inside.replaceAll("'", "\\'")}'`;
}

export function isTrue(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : Boolean(value);
}

/** What a loop over it gives. */
export function itemsOf(value: unknown): unknown[] {
  if (typeof value === "string" || Array.isArray(value)) return Array.from<unknown>(value);
  if (value === undefined || isRecord(value)) return Object.keys(value ?? {});
  throw new Error(`${repr(value)} is no list`);
}

/** A table's cells are all text, where the program that a template comes from has numbers. */
export function numberOf(value: unknown): number {
  const number =
    value === null || typeof value === "object" || str(value).trim() === "" ? NaN : Number(value);
  if (Number.isNaN(number)) throw new Error(`${repr(value)} is no number`);
  return number;
}

/** Unlike `toFixed`, it takes an exact half to the even digit. */
export function fixed(number: number, places: number): string {
  const exact = number.toFixed(100);
  const end = exact.indexOf(".") + 1 + places;
  const kept = exact.slice(0, end).replace(/\.$/, "");
  return /^50*$/.test(exact.slice(end)) && /[02468]$/.test(kept) ? kept : number.toFixed(places);
}

/** The `%` operator of strings, for text, whole numbers and decimals. */
export function formatted(format: string, values: readonly unknown[]): string {
  const left = [...values];
  const field = /%([-+0]*)(\d*)(?:\.(\d+))?([^]?)/g;
  return format.replace(
    field,
    (written, flags: string, width: string, places: string | undefined, kind: string) => {
      if (kind === "%") return kind;
      if (!/[sdif]/.test(kind) || left.length === 0) throw new Error(`the format ${written} can't be filled`);
      const value = left.shift();
      const pad = (text: string): string =>
        flags.includes("-") ? text.padEnd(+width) : text.padStart(+width);
      if (kind === "s") return pad(str(value).slice(0, places ? +places : undefined));
      const number = kind === "f" ? numberOf(value) : Math.trunc(numberOf(value));
      const sign = number < 0 ? "-" : flags.includes("+") ? "+" : "";
      const digits = fixed(Math.abs(number), kind === "f" ? Number(places ?? 6) : 0);
      const hasZeros = flags.includes("0") && !flags.includes("-");
      return pad(sign + digits.padStart(hasZeros ? +width - sign.length : 0, "0"));
    },
  );
}

/** As `json.dumps` with sorted keys has it, before any letter is escaped. */
export function dumps(value: unknown, indent?: string, margin = "\n"): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const inner = margin + (indent ?? "");
  const isList = Array.isArray(value);
  const entries = Object.entries(value);
  const items = (isList ? entries : entries.sort(([one], [other]) => (one < other ? -1 : 1))).map(
    ([name, field]) => (isList ? "" : `${JSON.stringify(name)}: `) + dumps(field, indent, inner),
  );
  const inside =
    indent === undefined || items.length === 0 ? items.join(", ") : inner + items.join(`,${inner}`) + margin;
  return isList ? `[${inside}]` : `{${inside}}`;
}
