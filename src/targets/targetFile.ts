import { problemInFile } from "../problem";
import { lineAt } from "../text/lines";
import { followedAnchor, locate, type Span } from "./anchor";
import { isChatFile, isMarkdown, isPromptfooConfig } from "./fileKinds";
import { bodyStartOf, formatOf } from "./formats";
import { literalAnchorOf, literalOfAnchor } from "./literalAnchor";
import { entryNamed, nameOf, stringNamed, stringsUnder } from "./names";
import { Unreadable, type Format, type Outline } from "./outline";
import { numbersPlace, plainPlace, stringPlace, type Place } from "./place";
import type { Target } from "./target";

/** Finds, decodes and rewrites the targets of one file, in any text of it. Texts end their lines with `\n`. */
export class TargetFile {
  private constructor(
    readonly file: string,
    private readonly loaded: Format | undefined,
  ) {}

  /** @param targets if given, no parser is loaded unless one of them needs it */
  static async open(file: string, targets?: readonly Target[]): Promise<TargetFile> {
    const parses =
      targets?.some(({ name, literal, ranges }) => name ?? literal ?? ranges ?? isChatFile(file)) ?? true;
    return new TargetFile(file, parses ? await formatOf(file) : undefined);
  }

  /** A target that is lost or ambiguous is refused, never guessed. */
  placeOf(target: Target, source: string): Place {
    return this.reading(source, "Select the text and choose Optimize this prompt instead.", () =>
      this.find(target, source),
    );
  }

  /** The file with each target holding its text, and the targets as they can be found there. */
  rewritten(
    source: string,
    changes: readonly { target: Target; text: string }[],
  ): { source: string; targets: Target[] } {
    const olds = changes.map(({ target }) => this.placeOf(target, source).text);
    let current = source;
    const targets = changes.map(({ target, text }, index) =>
      this.reading(current, "Nothing was written.", () => {
        const [before, place] = [current, this.find(target, current)];
        if (place.text !== olds[index]) throw new Unreadable("two targets overlap", place.start);
        current = place.fileWith(text);
        if (target.anchor) return { ...target, anchor: followedAnchor(target.anchor, before, current) };
        const value =
          target.literal && current !== before && this.format(current).stringAt(place.opensAt ?? place.start);
        if (value) return { ...target, literal: literalAnchorOf(current, value) };
        if (!place.isEncoded && this.find(target, current).text !== text)
          throw new Unreadable("the new text would not be read back as it is", place.start);
        return target;
      }),
    );
    return { source: current, targets };
  }

  /** `NAME.*` becomes a target for each string of that dictionary, by its key. */
  expanded(target: Target, source: string): [key: string, target: Target][] | undefined {
    const parent = /^(?:(.+)\.)?\*$/.exec(target.name ?? "");
    if (!parent) return undefined;
    return this.reading(source, "", () => {
      const entries = stringsUnder(this.format(source), parent[1] ?? "");
      if (entries.length === 0) throw new Unreadable(`${parent[0]} names no string`);
      return entries.map((entry) => [entry.path.at(-1) ?? "", { ...target, name: nameOf(entry) }]);
    });
  }

  /** Runs `read` on the outline, if this kind of file has one. */
  inOutline<T>(source: string, advice: string, read: (outline: Outline) => T): T | undefined {
    return this.loaded && this.reading(source, advice, () => read(this.format(source)));
  }

  private find({ name, anchor, literal, ranges, outputSchema }: Target, source: string): Place {
    if (anchor) return plainPlace(source, anchored(locate(source, anchor)));
    if (ranges) return numbersPlace(this.format, source, name, Object.keys(ranges));
    if (literal)
      return stringPlace(
        this.format,
        source,
        literalOfAnchor(source, this.format(source).strings(), literal),
      );
    if (name === undefined && isPromptfooConfig(this.file))
      // As a prompt, the file would show the model its tests and their answers.
      throw problemInFile(
        this.file,
        undefined,
        "this is a promptfoo project, and no prompt. Right-click it and choose Optimize this prompt, or give it as --seed.",
      );
    const path = name ?? (isChatFile(this.file) ? systemMessageOf(this.format(source)) : undefined);
    if (path === undefined)
      return plainPlace(source, {
        start: isMarkdown(this.file) ? bodyStartOf(source) : 0,
        end: source.length,
      });
    const entry = outputSchema ? entryNamed(this.format(source), source, path) : undefined;
    if (entry && !entry.string()) return plainPlace(source, entry);
    return stringPlace(this.format, source, stringNamed(this.format(source), source, path));
  }

  private readonly format: Format = (source) => {
    if (this.loaded) return this.loaded(source);
    throw new Unreadable("names can't be looked up in this kind of file");
  };

  private reading<T>(source: string, advice: string, read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const line = error.offset === undefined ? undefined : lineAt(source, error.offset) + 1;
      throw problemInFile(this.file, line, `${error.message}. ${advice}`.trim());
    }
  }
}

function anchored(found: Span | "lost" | "ambiguous"): Span {
  if (typeof found === "object") return found;
  throw new Unreadable(
    `the selected prompt ${found === "lost" ? "is no longer there" : "now matches more than one place"}`,
  );
}

function systemMessageOf({ entries }: Outline): string {
  const role = entries.find(
    (entry) => /^messages\.\d+\.role$/.test(nameOf(entry)) && entry.string()?.text === "system",
  );
  return `messages.${role?.path[1] ?? 0}.content`;
}
