import { extensionOf } from "../targets/fileKinds";
import { plain } from "./plain";
import type { Syntax, SyntaxName } from "./syntax";

const BY_EXTENSION: Record<string, SyntaxName | undefined> = {
  j2: "jinja",
  jinja: "jinja",
  jinja2: "jinja",
  njk: "jinja",
  mustache: "mustache",
};

/** A statement, a comment, or a name with a filter. */
const JINJA = /\{%[-+]?\s*\w[^]*?%\}|\{#\s[^]*?\s#\}|\{\{-?\s*[\w.[\]'"]+\s*\|\s*\w[^{}\n]*\}\}/;
/** The end of a section, or a comment. */
const MUSTACHE = /\{\{\s*\/\s*[\w.]+\s*\}\}|\{\{![^]*?\}\}/;

/** By the file's extension, and else by the logic that the text has. */
export function syntaxNameOf(file: string, text: string): SyntaxName {
  return (
    BY_EXTENSION[extensionOf(file)] ??
    (JINJA.test(text) ? "jinja" : MUSTACHE.test(text) ? "mustache" : "plain")
  );
}

/** An engine loads when the first template needs it. */
export async function loadSyntax(name: SyntaxName): Promise<Syntax> {
  if (name === "jinja") return (await import("./jinja")).jinja;
  return name === "mustache" ? (await import("./mustache")).mustache : plain;
}
