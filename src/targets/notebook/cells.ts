import { findNodeAtLocation, parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { Unreadable } from "../outline";

/** A cell of a Jupyter notebook, and where its text lies in the file's JSON. */
export interface Cell {
  isCode: boolean;
  text: string;
  /** For each character of the text, and then for its end. */
  offsets: number[];
  /** What goes between two lines in the JSON. Empty where the source is one string, and no list of lines. */
  lineGap: string;
}

export interface Notebook {
  language: string;
  cells: Cell[];
}

export function notebookIn(source: string): Notebook {
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { disallowComments: true });
  const [error] = errors;
  if (error)
    throw new Unreadable(`this is not valid JSON (${printParseErrorCode(error.error)})`, error.offset);
  const at = (node: Node | undefined, ...path: string[]): Node | undefined =>
    node && findNodeAtLocation(node, path);
  const language =
    at(root, "metadata", "language_info", "name") ?? at(root, "metadata", "kernelspec", "language");
  const cells = (at(root, "cells")?.children ?? []).map((cell): Cell => {
    const lines = at(cell, "source");
    const parts = (lines?.children ?? (lines ? [lines] : [])).filter(({ type }) => type === "string");
    const offsets = parts.flatMap(({ offset, length }) =>
      Array.from(
        source.slice(offset + 1, offset + length - 1).matchAll(/\\u.{4}|\\?[^]/g),
        ({ index }) => offset + 1 + index,
      ),
    );
    const [first, last] = [parts[0], parts.at(-1)];
    const indent = /\s*$/.exec(source.slice(lines?.offset, first?.offset))?.[0] ?? "";
    return {
      isCode: at(cell, "cell_type")?.value === "code",
      text: parts.map(({ value }) => String(value)).join(""),
      offsets: [...offsets, last ? last.offset + last.length - 1 : cell.offset],
      lineGap: lines?.type === "array" ? `",${indent}"` : "",
    };
  });
  return { language: String(language?.value ?? "python").toLowerCase(), cells };
}
