import { diffArrays } from "diff";
import type { Scalar } from "yaml";
import type { Span } from "../anchor";
import { backslashes, escaping, UNPRINTABLE } from "../literal/escapes";
import { literalOf } from "../literal/literal";
import { atomsOf, type Quoting, type Reading } from "../literal/piece";
import type { Rewrite } from "../outline";

export interface PlacedScalar extends Span {
  text: string;
  type: Scalar.Type;
  /** The column of its key, or of its list's dashes. */
  depth: number;
}

/** Past this many changed words, the scalar is written anew. It bounds the work. */
const MOST_WORD_EDITS = 2000;

/** For a folded block of one line, which shows no width of its own. */
const USUAL_WIDTH = 80;

const ESCAPES = backslashes("abefnrtv", /[ "/\\0]|\n[ \t]*|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/);
const FOLD: Reading = [/[ \t]*\n[ \t\n]*/y, (source) => source.replace(/[^\n]/g, "").slice(1) || " "];
const QUOTING: Quoting = { open: '"', close: '"', spell: escaping('"') };
const doubleQuoted = (text: string): string =>
  Array.from(text, (character) => QUOTING.spell(character, "")).join("");

/** In its own style with only the changed words touched, then as a literal block, and then in double quotes. */
export function* scalarRewrites(source: string, scalar: PlacedScalar, text: string): Iterable<Rewrite> {
  const { start, type, depth } = scalar;
  const isBlock = type.startsWith("BLOCK");
  // A block's range takes in the line breaks after it, and those stay.
  const old = source.slice(start, scalar.end).replace(/(?:\n *)+$/, "");
  const end = start + old.length;
  const [, mark = "", comment = ""] = (isBlock && /^(\S+)(.*)/.exec(old)) || [];
  const indent = /\n( +)\S/.exec(old)?.[1] ?? " ".repeat(depth + 2);

  if (type === "QUOTE_DOUBLE") {
    const atoms = atomsOf(source, { start: start + 1, end: end - 1 }, [ESCAPES, FOLD]);
    yield* literalOf(source, [{ start, end, atoms, quoting: QUOTING, fallbacks: [] }]).rewrites(text);
    return;
  }
  if (!UNPRINTABLE.test(text)) {
    const head = isBlock ? mark + comment : type === "PLAIN" ? "" : old.charAt(0);
    const tail = isBlock ? "" : head;
    const body = wordsReplaced(old.slice(head.length, old.length - tail.length), scalar, text, indent);
    if (body !== undefined && type !== "BLOCK_LITERAL")
      yield { start, end, source: wrapped(source, scalar, old, head + body + tail, indent) };
    if (body !== undefined) yield { start, end, source: head + body + tail };

    const after = isBlock ? "" : (/^.*/.exec(source.slice(end))?.[0] ?? "");
    const wantsBlock = isBlock || text.includes("\n");
    if (wantsBlock && /^\s*(#.*)?$/.test(after) && /^\n*[^\s]/.test(text)) {
      const lines = text.replace(/\n$/, "").replace(/^(?=.)/gm, indent);
      const header = (text.endsWith("\n") ? "|" : "|-") + comment + after;
      yield { start, end: end + after.length, source: `${header}\n${lines}` };
    }
  }
  yield { start, end, source: `"${doubleQuoted(text)}"${comment}` };
}

/** Breaks each line that has grown wider than the scalar's widest. These styles read a line break as a space. */
function wrapped(
  source: string,
  { start, type }: PlacedScalar,
  old: string,
  written: string,
  indent: string,
): string {
  const lead = source.slice(source.lastIndexOf("\n", start) + 1, start);
  const lines = (lead + old).split("\n").slice(type === "BLOCK_FOLDED" ? 1 : 0);
  const widest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const isWrapped = /\S\n +\S/.test(lines.join("\n"));
  if (!isWrapped && type !== "BLOCK_FOLDED") return written;
  const width = isWrapped ? widest : Math.max(widest, USUAL_WIDTH);
  const broken = (line: string, at: number): string => {
    // A block's header and its more indented lines are kept as they are.
    if (type === "BLOCK_FOLDED" && (at === 0 || /^\s/.test(line.slice(indent.length)))) return line;
    const [first = "", ...words] = line.split(/(?<=\S) (?=\S)/);
    const rows = [first];
    for (const word of words) {
      const row = rows.pop() ?? "";
      const length = row.length + (at === 0 && rows.length === 0 ? lead.length : 0);
      rows.push(...(length + 1 + word.length > width ? [row, indent + word] : [`${row} ${word}`]));
    }
    return rows.join("\n");
  };
  return written.split("\n").map(broken).join("\n");
}

/** Keeps the source of every word and every gap that stays, and so the places where long lines were wrapped. */
function wordsReplaced(
  body: string,
  { text: before, type }: PlacedScalar,
  text: string,
  indent: string,
): string | undefined {
  const isBlock = type.startsWith("BLOCK");
  const lineCount = (text: string): number => text.split("\n").length;
  if (!isBlock && lineCount(text) !== lineCount(before)) return undefined;
  // Older parsers read a lone word such as `no`, or a date, as something other than a string.
  if (type === "PLAIN" && !/^\p{L}[^\t]* [^\t]*$/u.test(text)) return undefined;

  const spell = (token: string): string => {
    if (!token.includes("\n")) return type === "QUOTE_SINGLE" ? token.replaceAll("'", "''") : token;
    // Every style but the literal one folds a single line break into a space.
    return token.replace(/\n(?=[^\n]*$)/, (type === "BLOCK_LITERAL" ? "\n" : "\n\n") + indent);
  };
  const tokensOf = (text: string): string[] => text.trim().match(/\s+|\S+/g) ?? [];
  const [sources, olds] = [tokensOf(body), tokensOf(before)];
  if (sources.length !== olds.length) return undefined;
  const changes = diffArrays(olds, tokensOf(text), { maxEditLength: MOST_WORD_EDITS });
  if (!changes) return undefined;
  let at = 0;
  const parts = changes.flatMap(({ added, removed, value }) => {
    if (added) return value.map(spell);
    at += value.length;
    return removed ? [] : sources.slice(at - value.length, at);
  });
  const lead = body.slice(0, body.length - body.trimStart().length);
  return lead + parts.join("") + body.slice(Math.max(lead.length, body.trimEnd().length));
}
