import type { Span } from "./anchor";
import { isWholePrompt } from "./fileKinds";
import { READABLE_KINDS } from "./formats";
import { readable, Unreadable, type Format } from "./outline";
import { plainPlace, stringPlace, type Place } from "./place";

/** Characters for private use, which mean nothing in any language. */
const [FROM, TO] = ["\uE000", "\uE001"];

/** A selected part of a file. Inside a string, it is decoded and encoded as that string is. */
export function selectionPlace(format: Format | undefined, file: string, source: string, span: Span): Place {
  if (!format && !isWholePrompt(file, source) && mayBeInString(source, span))
    throw new Unreadable(
      `the selection may be inside a string, and a new text could break it: strings can be written only in ${READABLE_KINDS}. Move the prompt to a text file that your program reads`,
      span.start,
      true,
    );
  return (format && readable(() => partOfString(format, file, source, span))) ?? plainPlace(source, span);
}

function partOfString(format: Format, file: string, source: string, { start, end }: Span): Place | undefined {
  // Decoding the string with the selection's edges marked shows where they fall in its text.
  const marked = source.slice(0, start) + FROM + source.slice(start, end) + TO + source.slice(end);
  const parts = format(marked)
    .stringAt(start)
    ?.text.split(new RegExp(`[${FROM}${TO}]`));
  const value = format(source).stringAt(start);
  if (!value || parts?.length !== 3 || parts.join("") !== value.text) return undefined;
  const [before = "", text = "", after = ""] = parts;
  const whole = stringPlace(format, file, source, value);
  return {
    start,
    end,
    text,
    interpolations: whole.interpolations.filter((written) => text.includes(written)),
    isEncoded: true,
    marks: whole.marks,
    fileWith: (next) => whole.fileWith(before + next + after),
  };
}

/** With no parser, only whole lines with no quote or heredoc open above them are known to be code. */
function mayBeInString(source: string, { start, end }: Span): boolean {
  const [before, selected] = [source.slice(0, start), source.slice(start, end)];
  const startsLine = /^[ \t]*$/.test(before.slice(before.lastIndexOf("\n") + 1));
  const endsLine = selected.endsWith("\n") || /^[ \t]*(?:\n|$)/.test(source.slice(end));
  const closed =
    /\\[^]|"""[^]*?"""|'''[^]*?'''|"(?!"")(?:[^"\\]|\\[^])*"|`[^`]*`|\[\[[^]*?\]\]|<<[-~]?["']?([A-Z_]+)\b[^]*?\n\s*\1\b|'(?!'').*?'/g;
  return (
    !startsLine || !endsLine || /["`]|'''|=\s*'|\[\[|<<[-~]?["']?[A-Z_]/.test(before.replace(closed, ""))
  );
}
