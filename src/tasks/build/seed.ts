import { Problem, problemInFile } from "../../problem";
import type { Components } from "../../record/events";
import { KeptParts } from "../../requests/keptParts";
import type { Place } from "../../targets/place";
import { labelOf, type Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";

export interface SeedComponent extends Pick<
  Place,
  "text" | "interpolations" | "isEncoded" | "marks" | "margin" | "role"
> {
  name: string;
  /** A seed from standard input, or one that is yet to be drafted, may have none. */
  target?: Target;
  kept?: KeptParts;
  /** The code just before a string, which may change it before it is sent. */
  codeBefore?: string;
}

/** The name of a task's component, where it has a single `target`. */
export const ONLY_COMPONENT = "prompt";
const MOST_CHARACTERS = 1_000_000;
const MOST_COMPONENTS = 100;

/** A task's texts as they are when a run starts, and the files that they came from. */
export class Seed {
  private constructor(
    readonly components: readonly SeedComponent[],
    private readonly files: readonly { reader: TargetFile; source: string }[],
  ) {
    if (components.length > MOST_COMPONENTS)
      throw new Problem(
        "input",
        `The task has ${components.length} components, and the limit is ${MOST_COMPONENTS}.`,
      );
    for (const { text } of components) {
      if (text.length > MOST_CHARACTERS) {
        const limit = MOST_CHARACTERS.toLocaleString("en");
        throw new Problem("input", `The seed is over the limit of ${limit} characters. Select a part of it.`);
      }
      if (text.includes("\0")) throw new Problem("input", "The seed is not text: it holds NUL bytes.");
    }
  }

  static ofText(text: string): Seed {
    return new Seed([{ name: ONLY_COMPONENT, text, interpolations: [], isEncoded: false }], []);
  }

  /** @param read gives a file's text, with `\n` for every line ending */
  static async load(targets: Record<string, Target>, read: (file: string) => Promise<string>): Promise<Seed> {
    const all = Object.values(targets);
    const files = new Map<string, { reader: TargetFile; source: string }>();
    const placed: (SeedComponent & Place & { target: Target })[] = [];
    for (const [name, given] of Object.entries(targets)) {
      const { file } = given;
      if (/\.\w+:\d+$/.test(file))
        throw problemInFile(
          file,
          undefined,
          "a task can't name a line, since lines move. Use FILE#NAME, or right-click the string and choose Optimize this prompt.",
        );
      const siblings = all.filter((other) => other.file === file);
      const opened = files.get(file) ?? {
        source: await read(file),
        reader: await TargetFile.open(file, siblings),
      };
      const { reader, source } = opened;
      files.set(file, opened);
      for (const [key, target] of reader.expanded(given, source) ?? [[undefined, given]]) {
        const place = reader.placeOf(target, source);
        const kept = new KeptParts(target, place);
        const lost = kept.lostFrozenLines;
        if (lost !== undefined)
          throw new Problem("input", `${labelOf(target)} no longer has these frozen lines: ${lost}`, {
            action: "editSetting",
            path: ["gepa.tasks"],
          });
        const own = key === undefined ? name : all.length > 1 ? `${name}.${key}` : key;
        const twin = placed.find(
          (other) =>
            other.name === own ||
            (other.target.file === file && other.start < place.end && place.start < other.end),
        );
        if (twin) throw problemInFile(file, undefined, `the targets ${twin.name} and ${own} overlap.`);
        const codeBefore = place.isEncoded
          ? source.slice(Math.max(0, place.start - 100), place.start)
          : undefined;
        placed.push({ ...place, name: own, target, kept, codeBefore });
      }
    }
    return new Seed(placed, [...files.values()]);
  }

  /** The same places, with other texts in them. */
  withTexts(texts: Components): Seed {
    return new Seed(
      this.components.map((one) => ({ ...one, text: texts[one.name] ?? one.text })),
      this.files,
    );
  }

  get texts(): Components {
    return Object.fromEntries(this.components.map(({ name, text }) => [name, text]));
  }

  get targets(): Record<string, Target> {
    return Object.fromEntries(
      this.components.flatMap(({ name, target }) => (target ? [[name, target]] : [])),
    );
  }

  /** Each target's file as it would be with a candidate in it. Throws if one can't hold its text. */
  filesWith(texts: Components, mustParse = false): Map<string, string> {
    return new Map(
      this.files.map(({ reader, source }) => {
        const changes = this.components.flatMap(({ name, target, text }) =>
          target?.file === reader.file ? { target, text: texts[name] ?? text } : [],
        );
        return [reader.file, reader.rewritten(source, changes, mustParse).source];
      }),
    );
  }
}
