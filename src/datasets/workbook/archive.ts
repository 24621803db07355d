import { strFromU8, unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { problemInFile } from "../../problem";
import { isSheetTooLong, tooManyRows } from "../rowLimit";
import type { Source } from "../source";

const MOST_UNPACKED_MEGABYTES = 200;

export interface Element {
  attributes: Record<string, string | undefined>;
  /** What follows its opening tag, for an element with no children. */
  text: string;
  parent: string | undefined;
}

/** The XML parts of an .xlsx file. */
export class Archive {
  private readonly parts: Record<string, Uint8Array>;

  constructor({ bytes, file }: Source) {
    let size = 0;
    this.parts = unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        size += originalSize;
        if (size <= MOST_UNPACKED_MEGABYTES * 1e6) return /\.(xml|rels)$/.test(name);
        const cause = `unpacked, the file is over the limit of ${MOST_UNPACKED_MEGABYTES} MB.`;
        throw problemInFile(file, undefined, cause);
      },
    });
    if (Object.values(this.parts).some(isSheetTooLong)) throw tooManyRows(file);
  }

  has(path: string): boolean {
    return path in this.parts;
  }

  /** Hands over each element as it closes, by its name without a prefix. A tree of a large sheet would fill the memory. */
  read(path: string, handlers: Record<string, ((element: Element) => void) | undefined>): void {
    const part = this.parts[path];
    if (!part) throw new Error(`it has no ${path}`);
    const parser = new SaxesParser();
    const open: string[] = [];
    let text = "";
    parser.on("opentag", ({ name }) => {
      open.push(name.slice(name.indexOf(":") + 1));
      text = "";
    });
    parser.on("error", (error) => {
      // Some writers leave a control character in a cell's text.
      if (!error.message.includes("disallowed character.")) throw error;
    });
    parser.on("text", (more) => (text += more));
    parser.on("cdata", (more) => (text += more));
    parser.on("closetag", ({ attributes }) =>
      handlers[open.pop() ?? ""]?.({ attributes, text, parent: open.at(-1) }),
    );
    parser.write(strFromU8(part)).close();
  }
}

/** An XML flag, which may be written as a digit or a word. */
export function isSet(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}
