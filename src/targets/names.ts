import { lineAt } from "../text/lines";
import { isLikeAPrompt, isToolsFile, NAMES_A_PROMPT } from "./likely";
import { requireSound, Unreadable, type Entry, type Outline, type StringValue } from "./outline";

const MOST_NAMES_OFFERED = 5;
/** What tells apart the two strings that go by a function's name. */
const SUFFIXES = { docstring: "__doc__", result: "return" };

/** The names of one file's values. */
export class Names {
  constructor(
    private readonly outline: Outline,
    private readonly file: string,
    private readonly source: string,
  ) {}

  entry(name: string): Entry {
    const found = this.entries(name);
    const [only, second] = found;
    if (only && !second) return only;
    const [fault] = this.outline.faults.filter(({ isVague }) => !isVague);
    if (!only && fault)
      throw new Unreadable(`${fault.message}, and nothing that does is named ${name}`, fault.start);
    if (!only) throw new Unreadable(`nothing is named ${name}`);
    const hasDocstring = found.some(({ kind }) => kind === "docstring");
    const places = found
      .slice(0, MOST_NAMES_OFFERED)
      .map(
        (entry) =>
          `${hasDocstring ? longNameOf(entry) : nameOf(entry)} on line ${lineAt(this.source, entry.start) + 1}`,
      );
    throw new Unreadable(`${name} is ambiguous: there is ${places.join(", and ")}`, only.start);
  }

  string(name: string): StringValue {
    const entry = this.entry(name);
    const value = entry.string();
    // A parser that skips a fault after a name may give that name a later string.
    const start = (entry.kind ? entry : (entry.key ?? entry)).start;
    requireSound(this.outline, this.source, { start, end: value ? entry.start + 1 : entry.end });
    if (value) return value;
    const cause = this.outline.takesShortNames
      ? "is built at run time, and is not one written string"
      : "is not a string";
    const advice = this.members(name).length > 0 ? ` (${name}.* names each of its strings)` : "";
    throw new Unreadable(`${name} ${cause}${advice}`, entry.start);
  }

  /** What `NAME.*` stands for: the messages of a list, or else the strings directly inside. With no name, those of the file. */
  members(name: string): { key: string; name: string }[] {
    const named = this.entries(name);
    const parents = new Set([name, ...named.map(nameOf)]);
    const children = this.outline.entries.filter(
      ({ path, kind }) => path.length > 0 && parents.has(path.slice(0, -1).join(".")) && kind !== "docstring",
    );
    const own = children.filter((entry) => {
      const value = entry.string();
      // A call's other arguments are settings, such as a model's name.
      return value && (entry.kind !== "argument" || isLikeAPrompt(value.text)) && !roleOf(value);
    });
    const messages = named
      .flatMap((list) => this.messagesIn(list))
      .filter((message) => hasWords(message.string()));
    const isList =
      messages.length > 0 && (own.length === 0 || own.some(({ path }) => path.at(-1) === "role"));
    return (isList ? messages : own).map((entry) => {
      const value = isList ? entry.string() : undefined;
      return { key: entry.path.at(-1) ?? "", name: (value && this.of(value)) ?? nameOf(entry) };
    });
  }

  /** The name that finds this string and no other, if it has one. */
  of(value: StringValue): string | undefined {
    const { start, opensAt = start } = value;
    const around = this.outline.entries.filter((one) => one.start <= opensAt && opensAt < one.end).reverse();
    const [nearest] = around;
    const finds = (name: string): boolean => {
      const [only, second] = name === "" || name.endsWith("*") ? [] : this.entries(name);
      return !second && only?.string()?.start === start;
    };
    // A pattern that takes a result apart, as in `const { text } = …`, makes a poor part of a name.
    const tidy =
      nearest?.path.slice(nearest.path.findLastIndex((part) => /^[{[(]/.test(part)) + 1).join(".") ?? "";
    const own = nearest ? [tidy, nameOf(nearest), longNameOf(nearest)].find(finds) : undefined;
    if (own !== undefined || !roleOf(value)) return own;
    const list = around.find((entry) => !entry.string() && this.entries(nameOf(entry)).length === 1);
    return (list ? this.messagesIn(list) : []).map(nameOf).find(finds);
  }

  /** Those with exactly this name, or else those whose name ends with it. */
  entries(name: string): Entry[] {
    const { entries, takesShortNames } = this.outline;
    const having = (nameOf: (entry: Entry) => string): Entry[] => {
      const exact = entries.filter((entry) => nameOf(entry) === name);
      return exact.length > 0 || !takesShortNames
        ? exact
        : entries.filter((entry) => nameOf(entry).endsWith(`.${name}`));
    };
    const found = having(nameOf);
    if (found.length > 0) return this.meantOf(found);
    const [, parent, last = ""] = /^(.+)\.([^.]+)$/.exec(name) ?? [];
    if (parent === undefined) return [];
    if (Object.values(SUFFIXES).includes(last)) return written(having(longNameOf));
    return this.entries(parent)
      .flatMap((list) => this.messagesIn(list))
      .filter(({ path }) => path.at(-1) === last);
  }

  /** A tool's name means its docstring, and that of a function that builds a prompt means its result. */
  meantOf(entries: Entry[]): Entry[] {
    const [docstring, another] = entries.filter(({ kind }) => kind === "docstring");
    if (!docstring || another) return entries;
    const results = entries.filter((entry) => entry.kind === "result" && nameOf(entry) === nameOf(docstring));
    const others = entries.filter((entry) => entry !== docstring && !results.includes(entry));
    const texts = results.filter((entry) => entry.string());
    if (others.length > 0) return [...others, ...results];
    if (texts.length === 0 || docstring.string()?.uses?.()[0]?.documentsTool) return [docstring];
    if (NAMES_A_PROMPT.test(docstring.path.at(-1) ?? "")) return texts;
    return isToolsFile(this.file) ? [docstring] : [docstring, ...texts];
  }

  /** Each is named by its role, with a number from the second of that role on: `chat.system`, `chat.user-2`. */
  private messagesIn(list: Entry): Entry[] {
    const counts = new Map<string, number>();
    return this.outline
      .strings(({ start }) => list.start <= start && start < list.end)
      .flatMap((value) => {
        const role = roleOf(value);
        if (role === undefined) return [];
        const count = (counts.get(role) ?? 0) + 1;
        counts.set(role, count);
        const path = [...list.path, count > 1 ? `${role}-${count}` : role];
        return { path, start: value.start, end: value.end, string: () => value };
      });
  }
}

export function nameOf({ path }: Entry): string {
  return path.join(".");
}

function longNameOf(entry: Entry): string {
  const { kind } = entry;
  return kind === "docstring" || kind === "result" ? `${nameOf(entry)}.${SUFFIXES[kind]}` : nameOf(entry);
}

/** Of a function's results, those that are strings, if any is. */
function written(entries: Entry[]): Entry[] {
  const strings = entries.filter((entry) => entry.string());
  return strings.length > 0 ? strings : entries;
}

function roleOf(value: StringValue): string | undefined {
  return value.uses?.()[0]?.role;
}

/** A message such as `{input}` has nothing to improve. */
function hasWords(value: StringValue | undefined): boolean {
  return /\p{L}/u.test(value?.text.replace(/\$?\{+[^{}]*\}+/g, "") ?? "");
}
