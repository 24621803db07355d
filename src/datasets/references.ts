import { Problem, problemInFile } from "../problem";
import type { Json } from "../record/row";
import { isRecord } from "../text/json";
import type { Entry, Source } from "./source";
import { standsForTooMuch } from "./valueCount";

type Cells = Record<string, Json>;

/** Inside a variable or an assertion's value, a `$ref` may be the data's own, as in a JSON schema. */
type Level = "test" | "vars" | "value" | "data";

interface Place {
  source: Source;
  level: Level;
  /** The references that led here. */
  trail: readonly string[];
}

/** Resolves promptfoo's `$ref`s, which point into their own file or another of the workspace. */
export class References {
  private readonly roots = new Map<string, Json | undefined>();
  private readonly targets = new Map<string, Json>();
  private line = 1;

  /** @param rootOf what a file holds, or undefined if it is of a kind that may not be read */
  constructor(
    private readonly dataset: Source,
    private readonly rootOf: (source: Source) => Promise<Json | undefined>,
  ) {}

  /** @param source the file that holds the entry */
  async resolve(entry: Entry, source: Source): Promise<Entry> {
    if (!hasReference(entry.value)) return entry;
    this.line = entry.line;
    const refusal = (cause: string): Problem => problemInFile(entry.file ?? source.file, entry.line, cause);
    const value = await this.within(entry.value, { source, level: "test", trail: [] }).catch(
      (error: unknown) => {
        throw error instanceof Unresolved ? refusal(error.message) : error;
      },
    );
    if (standsForTooMuch(value)) throw refusal("this test's $refs stand for too many values.");
    return { ...entry, value };
  }

  private async within(value: Json, place: Place): Promise<Json> {
    if (typeof value !== "object" || value === null) return value;
    const members: [string, Json][] = [];
    for (const [key, member] of Object.entries(value))
      members.push([key, await this.within(member, { ...place, level: levelUnder(key, place.level) })]);
    if (Array.isArray(value)) return members.map(([, member]) => member);

    const whole: Cells = Object.fromEntries(members);
    const { $ref: reference, ...beside } = whole;
    if (typeof reference !== "string") return whole;
    const isExtended = members.length > 1;
    try {
      const target = await this.targetOf(reference, place);
      return isExtended && isRecord(target) ? merged(target, beside) : target;
    } catch (error) {
      const mayBeData = place.level === "data" || (place.level === "value" && isExtended);
      if (mayBeData && (error instanceof Unresolved || error instanceof Problem)) return whole;
      throw error;
    }
  }

  private async targetOf(reference: string, from: Place): Promise<Json> {
    const unresolved = (cause: string): Unresolved => new Unresolved(`the $ref "${reference}" ${cause}.`);
    const [path = "", pointer = ""] = reference
      .replace(/^file:\/\//, "")
      .split(/#(.*)/s)
      .map(decoded);
    if (/^([a-z][\w+.-]+:|\/\/)/i.test(path)) throw unresolved("is an address, and nothing is fetched");
    // promptfoo finds a test's files from where it is run, and those of a file that was referred to from that file.
    const source = path
      ? await (from.trail.length === 0 ? this.dataset : from.source).referred(path, this.line)
      : from.source;
    const name = `${source.file}#${pointer}`;
    if (from.trail.includes(name) || !(path || pointer)) throw unresolved("leads back to itself");
    const known = this.targets.get(`${from.level} ${name}`);
    if (known !== undefined) return known;

    if (!this.roots.has(source.file)) this.roots.set(source.file, await this.rootOf(source));
    const place = { source, level: from.level, trail: [...from.trail, name] };
    let value = this.roots.get(source.file);
    if (value === undefined) throw unresolved("names a file that is empty, or is not JSON, YAML or text");
    const [anchor, ...steps] = pointer.split("/");
    if (anchor) throw unresolved('needs a "/" after its "#"');
    for (const step of steps.map((one) => one.replaceAll("~1", "/").replaceAll("~0", "~"))) {
      if (isRecord(value) && "$ref" in value && !(step in value)) value = await this.within(value, place);
      const members: Json = value;
      value =
        typeof members === "object" && members && Object.hasOwn(members, step)
          ? (members as Cells)[step]
          : undefined;
      if (value === undefined) throw unresolved(`leads nowhere: ${source.file} has no "${step}" there`);
    }
    const target = await this.within(value, place);
    this.targets.set(`${from.level} ${name}`, target);
    return target;
  }
}

class Unresolved extends Error {}

function hasReference(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return "$ref" in value || Object.values(value).some(hasReference);
}

function levelUnder(key: string, level: Level): Level {
  if (level === "test" && (key === "vars" || key === "value")) return key;
  if (level === "test" && /^(assert|options|\d+)$/.test(key)) return level;
  return level === "vars" ? "value" : "data";
}

/** Keys beside a `$ref` win over those that it brings, at every depth. */
function merged(base: Json | undefined, over: Json): Json {
  if (!isRecord(base) || !isRecord(over)) return over;
  const members = Object.entries(over).map(([key, value]): [string, Json] => [key, merged(base[key], value)]);
  return { ...base, ...Object.fromEntries(members) };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
