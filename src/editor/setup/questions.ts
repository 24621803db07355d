import * as vscode from "vscode";

// A question that is dismissed throws CancellationError, which ends the whole command quietly.

export interface Choice<T> extends vscode.QuickPickItem {
  value: T;
}

export async function choose<T>(
  question: string,
  choices: Choice<T>[] | Promise<Choice<T>[]>,
  hint?: string,
): Promise<T> {
  const chosen = await vscode.window.showQuickPick(choices, {
    title: `GEPA: ${question}`,
    placeHolder: hint,
    ignoreFocusOut: true,
  });
  if (!chosen) throw new vscode.CancellationError();
  return chosen.value;
}

export async function ask(question: string, options: vscode.InputBoxOptions): Promise<string> {
  const answer = await vscode.window.showInputBox({
    title: `GEPA: ${question}`,
    ignoreFocusOut: true,
    ...options,
  });
  if (answer === undefined) throw new vscode.CancellationError();
  return answer.trim();
}

export function askObjective(isEmpty: boolean): Promise<string> {
  return ask("What should this text achieve?", {
    prompt: isEmpty
      ? "There is no text yet, so a first one is drafted from your answer."
      : "It guides the reflection model. You may leave it empty.",
    placeHolder: "Route each ticket to the right team",
    validateInput: isEmpty ? required("An empty prompt needs an objective.") : undefined,
  });
}

export function askUrl(question: string, prompt: string, placeHolder: string): Promise<string> {
  const validateInput = (text: string): string | undefined =>
    /^https?:\/\//.test(text.trim()) && URL.canParse(text)
      ? undefined
      : "Enter a URL that starts with http:// or https://.";
  return ask(question, { prompt, placeHolder, validateInput });
}

export function required(complaint: string): (answer: string) => string | undefined {
  return (answer) => (answer.trim() === "" ? complaint : undefined);
}
