import { isRecord } from "../text/json";
import { dumps, fixed, formatted, isTrue, itemsOf, numberOf, str } from "./python";

export interface Arguments {
  listed: unknown[];
  named: Record<string, unknown>;
  /** Applies any filter, the engine's own too. */
  filter: (name: string, value: unknown, listed: unknown[]) => unknown;
  /** Applies one of the engine's tests. */
  test: (name: string, value: unknown) => boolean;
}

type Filter = (value: unknown, given: Arguments) => unknown;

/** A filter whose arguments have these names, in this order. */
function taking(names: string[], apply: (value: unknown, ...given: unknown[]) => unknown): Filter {
  return (value, { listed, named }) =>
    apply(value, ...names.map((name, at) => (at < listed.length ? listed[at] : named[name])));
}

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&#34;",
  "'": "&#39;",
};
const escape: Filter = (value) => str(value).replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);
const length: Filter = (value) => itemsOf(value).length;
const orDefault = taking(["default_value", "boolean"], (value, other = "", ifFalse) =>
  value === undefined || (isTrue(ifFalse) && !isTrue(value)) ? other : value,
);

/** The everyday filters of Jinja that the engine lacks, or has in another form than Python. */
export const FILTERS = new Map(
  Object.entries<Filter>({
    upper: (value) => str(value).toUpperCase(),
    lower: (value) => str(value).toLowerCase(),
    capitalize: (value) => capitalized(str(value)),
    title: (value) => str(value).replace(/[^-\s({[<]+/g, capitalized),
    trim: taking(["chars"], trimmed),
    truncate: taking(["length", "killwords", "end", "leeway"], truncated),
    wordcount: (value) => str(value).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0,
    format: (value, { listed }) => formatted(str(value), listed),
    escape,
    e: escape,
    tojson: taking(["indent"], (value, indent) =>
      dumps(value, typeof indent === "number" ? " ".repeat(indent) : undefined).replace(
        /[<>&'\u007f-\uffff]/g,
        (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
      ),
    ),
    default: orDefault,
    d: orDefault,
    round: taking(["precision", "method"], rounded),
    length,
    count: length,
    list: itemsOf,
    first: (value) => itemsOf(value)[0],
    last: (value) => itemsOf(value).at(-1),
    reverse: (value) =>
      typeof value === "string" ? itemsOf(value).reverse().join("") : itemsOf(value).reverse(),
    join: taking(["d", "attribute"], (value, between, path) =>
      itemsOf(value)
        .map((item) => str(attributeOf(item, path)))
        .join(str(between)),
    ),
    sum: taking(["attribute", "start"], (value, path, start = 0) =>
      itemsOf(value).reduce<number>((sum, item) => sum + numberOf(attributeOf(item, path)), numberOf(start)),
    ),
    min: extreme((one, other) => one < other),
    max: extreme((one, other) => one > other),
    unique: taking(["case_sensitive", "attribute"], (value, mindsCase, path) => {
      const keys = itemsOf(value).map((item) => keyOf(item, mindsCase, path));
      return itemsOf(value).filter((_, at) => keys.findIndex((key) => key === keys[at]) === at);
    }),
    batch: taking(["linecount", "fill_with"], batches),
    map: (value, { listed: [name, ...rest], named, filter }) =>
      itemsOf(value).map((item) => {
        if (name !== undefined) return filter(str(name), item, rest);
        const found = attributeOf(item, named.attribute);
        return found === undefined ? named.default : found;
      }),
    select: choosing(true, false),
    reject: choosing(false, false),
    selectattr: choosing(true, true),
    rejectattr: choosing(false, true),
  }),
);

function capitalized(text: string): string {
  return text.toLowerCase().replace(/^./su, (first) => first.toUpperCase());
}

function trimmed(value: unknown, marks: unknown): string {
  if (typeof marks !== "string") return str(value).trim();
  const letters = Array.from(str(value));
  const isKept = (letter: string): boolean => !marks.includes(letter);
  return letters.slice(letters.findIndex(isKept), letters.findLastIndex(isKept) + 1).join("");
}

function truncated(
  value: unknown,
  most: unknown = 255,
  cutsWords: unknown,
  end: unknown = "...",
  leeway: unknown = 5,
): string {
  const letters = Array.from(str(value));
  if (letters.length <= numberOf(most) + numberOf(leeway)) return str(value);
  const kept = letters.slice(0, numberOf(most) - itemsOf(end).length).join("");
  return (isTrue(cutsWords) ? kept : kept.replace(/ [^ ]*$/, "")) + str(end);
}

function rounded(value: unknown, precision: unknown = 0, method: unknown): number {
  const [number, places] = [numberOf(value), numberOf(precision)];
  if (method === "ceil" || method === "floor") return Math[method](number * 10 ** places) / 10 ** places;
  return places < 0
    ? Number(fixed(number / 10 ** -places, 0)) * 10 ** -places
    : Number(fixed(number, places));
}

function batches(value: unknown, count: unknown, filler: unknown): unknown[][] {
  const [items, size] = [itemsOf(value), numberOf(count)];
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => {
    const batch = items.slice(at * size, (at + 1) * size);
    return filler === undefined ? batch : [...batch, ...Array<unknown>(size - batch.length).fill(filler)];
  });
}

/** @param path such as `guest.name`. With none, it is the item itself. */
function attributeOf(item: unknown, path: unknown): unknown {
  const fieldOf = (value: unknown, name: string): unknown =>
    (isRecord(value) || Array.isArray(value)) && Object.hasOwn(value, name)
      ? Reflect.get(value, name)
      : undefined;
  return path === undefined || path === null ? item : str(path).split(".").reduce(fieldOf, item);
}

type Key = string | number;

function keyOf(item: unknown, mindsCase: unknown, path: unknown): Key {
  const key = attributeOf(item, path) as Key;
  return typeof key === "string" && !isTrue(mindsCase) ? key.toLowerCase() : key;
}

function extreme(beats: (one: Key, other: Key) => boolean): Filter {
  return taking(["case_sensitive", "attribute"], (value, mindsCase, path) => {
    const [first, ...rest] = itemsOf(value);
    return rest.reduce(
      (best, item) => (beats(keyOf(item, mindsCase, path), keyOf(best, mindsCase, path)) ? item : best),
      first,
    );
  });
}

/** The tests that take an argument, by each of their names. */
const COMPARISONS: [names: string[], holds: (one: Key, other: Key) => boolean][] = [
  [["==", "eq", "equalto", "sameas"], (one, other) => one === other],
  [["!=", "ne"], (one, other) => one !== other],
  [[">", "gt", "greaterthan"], (one, other) => one > other],
  [[">=", "ge"], (one, other) => one >= other],
  [["<", "lt", "lessthan"], (one, other) => one < other],
  [["<=", "le"], (one, other) => one <= other],
  [["in"], (one, all) => (typeof all === "string" ? all.includes(str(one)) : itemsOf(all).includes(one))],
];

function choosing(wanted: boolean, hasPath: boolean): Filter {
  return (value, { listed, test }) => {
    const [path, name, other] = hasPath ? listed : [undefined, ...listed];
    const [, holds] = COMPARISONS.find(([names]) => names.includes(str(name))) ?? [];
    const passes = (one: unknown): boolean =>
      name === undefined ? isTrue(one) : holds ? holds(one as Key, other as Key) : test(str(name), one);
    return itemsOf(value).filter((item) => passes(attributeOf(item, path)) === wanted);
  };
}
