import type { State } from "js-yaml";
import { isRecord } from "../text/json";
import { isUsualName } from "./columns";
import type { Source } from "./source";

const CUT_AT_COMMENT = 'YAML ends a value at " #", and reads the rest as a comment';
const CUT_IN_BRACES = "YAML ends a value inside { } at a comma, and reads {{name}} as an object";
const MOST_LINES_NAMED = 10;

/** Finds the values of which YAML, by its own rules, drops a part that was likely meant. */
export class YamlCuts {
  private readonly lines = new Map<string, Set<number>>();

  /** Looks at the value that the parser has just read from `start`. */
  check(state: State, start: number): void {
    const cut = cutIn(state, start);
    if (!cut) return;
    const line = state.line + 2 - state.input.slice(cut.offset, state.position).split("\n").length;
    this.lines.set(cut.cause, (this.lines.get(cut.cause) ?? new Set<number>()).add(line));
  }

  report(warn: Source["warn"]): void {
    for (const [cause, [first = 1, ...others]] of this.lines) {
      const named =
        others.slice(0, MOST_LINES_NAMED).join(", ") + (others[MOST_LINES_NAMED] ? " and more" : "");
      const also = named && ` (also on line${others.length > 1 ? "s" : ""} ${named})`;
      warn(first, `${cause}${also}. To keep the text whole, put it in quotes.`);
    }
  }
}

function cutIn(state: State, start: number): { cause: string; offset: number } | undefined {
  const { input, position } = state;
  const value: unknown = state.result;
  if (isRecord(value)) {
    if (input[position - 1] !== "}") return undefined;
    const bare = Object.keys(value).filter((key) => value[key] === null);
    const written = bare.length > 0 ? input.slice(start, position) : "";
    const hasColon = (key: string): boolean =>
      written.split(key).some((after, at) => at > 0 && /^["']? *:/.test(after));
    return bare.every(hasColon) ? undefined : { cause: CUT_IN_BRACES, offset: position };
  }
  if (Array.isArray(value) || (value !== null && input[position] !== "#")) return undefined;
  const written = input.slice(start, position);
  const offset = value === null ? start + written.search(/[^ \t]/) : position;
  if (offset < start || input[offset] !== "#" || /^\s*(&\S+\s+)?["'|>*]/.test(written)) return undefined;
  return isComment(input, offset, value) ? undefined : { cause: CUT_AT_COMMENT, offset };
}

/** People put a space after a comment's `#`, and set it apart or put it after a single word, such as a label. */
function isComment(input: string, offset: number, value: unknown): boolean {
  if (/\S/.test(input[offset + 1] ?? "")) return false;
  const before = input.slice(input.lastIndexOf("\n", offset) + 1, offset);
  if (/(^|\s)\s$|^$/.test(before)) return true;
  const key = /([^\s:]+): /.exec(before)?.[1] ?? "";
  return !(typeof value === "string" && /\s/.test(value)) && !isUsualName("input", key);
}
