import { problemInFile } from "../problem";
import { lineAt } from "../text/lines";
import { followedAnchor, holds, locate, type Span } from "./anchor";
import { isChatFile, isMarkdown, isPromptfooConfig } from "./fileKinds";
import { bodyStartOf, formatOf, READABLE_KINDS } from "./formats";
import { contextLengthOf, literalAnchorOf, literalOfAnchor } from "./literalAnchor";
import { marksOf } from "./marks";
import { nameOf, Names } from "./names";
import { readable, Unreadable, type Fault, type Format, type Outline } from "./outline";
import { numbersPlace, plainPlace, stringPlace, type Place } from "./place";
import { selectionPlace } from "./selection";
import type { Target } from "./target";

const UNREAD = `strings can be found only in ${READABLE_KINDS}. Move the prompt to a text file that your program reads`;

/** Finds, decodes and rewrites the targets of one file, in any text of it. Texts end their lines with `\n`. */
export class TargetFile {
  private constructor(
    readonly file: string,
    private readonly loaded: Format | undefined,
  ) {}

  /** @param targets if given, a Markdown file's header is read only if one of them is in it */
  static async open(file: string, targets?: readonly Target[]): Promise<TargetFile> {
    const parses =
      !isMarkdown(file) || (targets?.some(({ name, literal, ranges }) => name ?? literal ?? ranges) ?? true);
    return new TargetFile(file, parses ? await formatOf(file) : undefined);
  }

  /** Why no string can be found in it, if it is of a kind that can't be read. */
  get whyUnread(): string | undefined {
    return this.loaded ? undefined : `${UNREAD}.`;
  }

  /** A target that is lost or ambiguous is refused, never guessed. */
  placeOf(target: Target, source: string): Place {
    return this.reading(source, "Select the text and choose Optimize this prompt instead.", () =>
      this.find(target, source),
    );
  }

  /**
   * The file with each target holding its text, and the targets as they can be found there.
   * @param mustParse false for a scratch copy, where a text that is taken as it stands may break the file
   */
  rewritten(
    source: string,
    changes: readonly { target: Target; text: string }[],
    mustParse = true,
  ): { source: string; targets: Target[] } {
    const olds = changes.map(({ target }) => this.placeOf(target, source).text);
    let current = source;
    const targets = changes.map(({ target, text }, index) =>
      this.reading(current, "Nothing was written.", () => {
        const [before, place] = [current, this.find(target, current)];
        if (place.text !== olds[index]) throw new Unreadable("two targets overlap", place.start);
        current = place.fileWith(text);
        if (mustParse && !place.isEncoded) this.requireParsing(before, current, place);
        if (target.anchor) {
          const followed = { ...target, anchor: followedAnchor(target.anchor, before, current) };
          if (place.isEncoded && this.find(followed, current).text !== text)
            throw new Unreadable("the string around the selection can't hold the new text", place.start);
          return followed;
        }
        const value =
          target.literal && current !== before && this.format(current).stringAt(place.opensAt ?? place.start);
        if (value && target.literal)
          return { ...target, literal: literalAnchorOf(current, value, contextLengthOf(target.literal)) };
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
      const members = this.namesIn(source).members(parent[1] ?? "");
      if (members.length === 0) throw new Unreadable(`${parent[0]} names no string`);
      return members.map(({ key, name }) => [key, { ...target, name }]);
    });
  }

  /** Runs `read` on the outline, if this kind of file has one. */
  inOutline<T>(source: string, advice: string, read: (outline: Outline, names: Names) => T): T | undefined {
    return this.loaded && this.reading(source, advice, () => read(this.format(source), this.namesIn(source)));
  }

  private find({ name, anchor, literal, ranges, outputSchema }: Target, source: string): Place {
    if (anchor) return selectionPlace(this.codeOrData, this.file, source, anchored(locate(source, anchor)));
    if (ranges) return numbersPlace(this.format, source, name, Object.keys(ranges));
    if (literal)
      return stringPlace(
        this.format,
        this.file,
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
    if (path === undefined) {
      const whole = plainPlace(source, {
        start: isMarkdown(this.file) ? bodyStartOf(source) : 0,
        end: source.length,
      });
      return { ...whole, marks: marksOf(this.file, whole, undefined) };
    }
    const entry = outputSchema ? this.namesIn(source).entry(path) : undefined;
    if (entry && !entry.string()) return plainPlace(source, entry);
    const place = stringPlace(this.format, this.file, source, this.namesIn(source).string(path));
    return outputSchema ? { ...place, marks: undefined } : place;
  }

  private readonly format: Format = (source) => {
    if (this.loaded) return this.loaded(source);
    throw new Unreadable(UNREAD, undefined, true);
  };

  private get codeOrData(): Format | undefined {
    return isMarkdown(this.file) ? undefined : this.loaded;
  }

  private namesIn(source: string): Names {
    return new Names(this.format(source), this.file, source);
  }

  /** A text that is written as it stands may add no fault. One that had faults of its own is not judged. */
  private requireParsing(before: string, after: string, place: Span): void {
    const format = this.codeOrData;
    const old = format && after !== before && readable(() => format(before).faults);
    if (!format || !old || old.some((fault) => !fault.isVague && holds(place, fault))) return;
    let added: Pick<Fault, "message"> | undefined;
    try {
      const { faults } = format(after);
      added = faults.length > old.length ? faults.at(-1) : undefined;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      added = error;
    }
    if (added) throw new Unreadable(`with the new text, ${added.message}`, place.start);
  }

  private reading<T>(source: string, advice: string, read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const line = error.offset === undefined ? undefined : lineAt(source, error.offset) + 1;
      throw problemInFile(this.file, line, `${error.message}. ${error.hasAdvice ? "" : advice}`.trim());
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
