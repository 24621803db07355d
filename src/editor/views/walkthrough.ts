import * as vscode from "vscode";

/** Ticks a step of the walkthrough, which doesn't hear of a command that the extension calls itself. */
export function noteMilestone(name: "hasReviewed" | "hasAccepted"): void {
  void vscode.commands.executeCommand("setContext", `gepa.${name}`, true);
}
