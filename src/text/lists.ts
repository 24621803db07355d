import { jsonValuesIn, parsedJson } from "./json";

const PYTHON_TEXT = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"/g;
const MARKED_LINE = /^[ \t]*(?:[-*+–][ \t]|[•·・]|\(?\p{Nd}+(?:[.)][ \t]|[、．）]))(.*)/gmu;
/** A comma between thousands parts nothing. */
const SEPARATOR = /(?:(?<!\d),|,(?!\d{3}(?!\d))|[;，、；،؛])(?: (?:and|&) )?/;

/** The items of a text that is a list in JSON, or as Python prints one, which is how pandas saves it in a CSV. */
export function literalList(text: string): unknown[] | undefined {
  if (!text.trimStart().startsWith("[")) return undefined;
  const asJson = (): string =>
    text.replace(PYTHON_TEXT, (written, single?: string) =>
      single === undefined
        ? written
        : `"${single.replace(/\\.|"/g, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part))}"`,
    );
  return (parsedJson(text) ?? parsedJson(asJson())) as unknown[] | undefined;
}

/** The items of a list as people and models write one: in JSON, with bullets or numbers, in lines, or in a sentence. */
export function itemsIn(text: string): string[] {
  const bare = text.replace(/^[ \t]*```.*/gm, "").trim();
  const marked = Array.from(bare.matchAll(MARKED_LINE), ([, item = ""]) => item);
  const literal =
    literalList(bare) ?? (marked.length > 0 ? undefined : jsonValuesIn(bare).findLast(Array.isArray));
  if (literal) return literal.map(textOfItem);
  return (marked.length > 0 ? marked : unmarkedItems(bare))
    .map((item) => item.replace(/^[\s*`"'“‘「]+|(?<![\s*`"'”’」.。,])[\s*`"'”’」.。,]+$/g, ""))
    .filter(Boolean);
}

export function textOfItem(item: unknown): string {
  return typeof item === "string" ? item : JSON.stringify(item);
}

function unmarkedItems(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "" && !/[:：]\**\s*$/.test(line));
  if (lines.length !== 1) return lines;
  // A caption, as in "Tags: red, blue", is no item.
  const items = (lines[0] ?? "").replace(/^[^,:：]*(?::\** |：)/, "").split(SEPARATOR);
  return /^\W*none\W*$/i.test(items.join()) ? [] : items;
}
