import * as vscode from "vscode";
import type { CommandName } from "../names";

export function lensAt(
  line: number,
  title: string,
  command?: CommandName,
  args?: unknown[],
  tooltip?: string,
): vscode.CodeLens {
  return new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
    title,
    command: command ?? "",
    arguments: args,
    tooltip,
  });
}

/** On one line, and with no `$(icon)` of a model's making. */
export function lensText(text: string, most = 200): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim().replaceAll("$(", "$ ("));
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}
