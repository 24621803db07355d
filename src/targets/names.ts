import { lineAt } from "../text/lines";
import { Unreadable, type Entry, type Outline, type StringValue } from "./outline";

const MOST_NAMES_OFFERED = 5;

export function nameOf({ path }: Entry): string {
  return path.join(".");
}

/** Those with exactly this name, or else those whose name ends with it. */
export function entriesNamed({ entries, takesShortNames }: Outline, name: string): Entry[] {
  const exact = entries.filter((entry) => nameOf(entry) === name);
  return exact.length > 0 || !takesShortNames
    ? exact
    : entries.filter((entry) => nameOf(entry).endsWith(`.${name}`));
}

export function entryNamed(outline: Outline, source: string, name: string): Entry {
  const found = entriesNamed(outline, name);
  const [only, second] = found;
  if (only && !second) return only;
  if (!only) throw new Unreadable(`nothing is named ${name}`);
  const places = found
    .slice(0, MOST_NAMES_OFFERED)
    .map((entry) => `${nameOf(entry)} on line ${lineAt(source, entry.start) + 1}`);
  throw new Unreadable(`${name} is ambiguous: there is ${places.join(", and ")}`, only.start);
}

export function stringNamed(outline: Outline, source: string, name: string): StringValue {
  const entry = entryNamed(outline, source, name);
  const value = entry.string();
  if (value) return value;
  const cause = outline.takesShortNames
    ? "is built at run time, and is not one written string"
    : "is not a string";
  const advice = stringsUnder(outline, name).length > 0 ? ` (${name}.* names each of its strings)` : "";
  throw new Unreadable(`${name} ${cause}${advice}`, entry.start);
}

/** The strings directly inside a dictionary, or at the top of the file if it has no name. */
export function stringsUnder(outline: Outline, name: string): Entry[] {
  const parents = new Set([name, ...entriesNamed(outline, name).map(nameOf)]);
  return outline.entries.filter(
    (entry) => entry.path.length > 0 && parents.has(entry.path.slice(0, -1).join(".")) && entry.string(),
  );
}

/** The name that finds this string and no other, if it has one. */
export function uniqueNameOf(outline: Outline, { start, opensAt = start }: StringValue): string | undefined {
  const entry = outline.entries.findLast((one) => one.start <= opensAt && opensAt < one.end);
  const name = entry?.string()?.start === start ? nameOf(entry) : "";
  return name !== "" && !name.endsWith("*") && entriesNamed(outline, name).length === 1 ? name : undefined;
}
