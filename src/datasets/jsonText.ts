import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { type Problem, problemInFile } from "../problem";
import type { Json } from "../record/row";
import type { Entry, Source } from "./source";

const LENIENT = { allowTrailingComma: true };

/** Parses the JSON of one file, a piece at a time, and knows the line of every value and fault. */
export class JsonText {
  private text = "";
  /** Rows are visited in order, so counting lines goes on from the last place asked for. */
  private place = { offset: 0, line: 1 };
  private warnedOfRounding = false;

  constructor(private readonly source: Source) {}

  /** Makes `text`, which starts on `line` of the file, the piece whose nodes `entryOf` takes. */
  parse(text: string, line: number): Node {
    this.text = text;
    this.place = { offset: 0, line };
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, LENIENT);
    const [error] = errors;
    if (root && !error) return root;

    const offset = Math.min(error?.offset ?? 0, text.trimEnd().length);
    // "CommaExpected" reads as "comma expected".
    const fault = error ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&") : "value expected";
    const rest = /^.{1,30}/u.exec(text.slice(offset, offset + 60))?.[0];
    const where = rest === undefined ? "at the end of the line" : `at \`${rest}\``;
    const hint = /^('|(None|True|False|nan)\b)/.test(rest ?? "")
      ? " In Python, write it with json.dumps."
      : "";
    throw this.problemAt(offset, `not valid JSON: ${fault.toLowerCase()} ${where}.${hint}`);
  }

  entryOf(node: Node): Entry {
    return { line: this.lineAt(node.offset), value: this.valueOf(node) };
  }

  membersOf(object: Node): Map<string, Node> {
    const members = new Map<string, Node>();
    for (const property of object.children ?? []) {
      const [key, value] = property.children as [Node, Node];
      const name = key.value as string;
      if (members.has(name))
        throw this.problemAt(key.offset, `the name "${name}" is used twice in one object.`);
      members.set(name, value);
    }
    return members;
  }

  private valueOf(node: Node): Json {
    if (node.type === "array") return (node.children ?? []).map((child) => this.valueOf(child));
    if (node.type === "object") return this.objectOf(node);
    if (node.type === "number") this.checkNumber(node);
    return node.value as Json;
  }

  private objectOf(node: Node): Json {
    return Object.fromEntries(
      Array.from(this.membersOf(node), ([name, value]) => [name, this.valueOf(value)]),
    );
  }

  private checkNumber({ value, offset, length }: Node): void {
    const written = this.text.slice(offset, offset + length);
    if (!Number.isFinite(value)) throw this.problemAt(offset, `${written} is too large. Put it in quotes.`);
    if (this.warnedOfRounding || !/^-?\d{16,}$/.test(written) || String(value) === written) return;
    this.warnedOfRounding = true;
    const cause = `${written} is read as ${String(value)}. Put long numbers in quotes to keep every digit.`;
    this.source.warn(this.lineAt(offset), cause);
  }

  private problemAt(offset: number, cause: string): Problem {
    return problemInFile(this.source.file, this.lineAt(offset), cause);
  }

  private lineAt(offset: number): number {
    for (; this.place.offset < offset; this.place.offset++) {
      if (this.text[this.place.offset] === "\n") this.place.line++;
    }
    return this.place.line;
  }
}

export function isJson(text: string): boolean {
  let valid = true;
  visit(text, { onError: () => (valid = false) }, LENIENT);
  return valid;
}
