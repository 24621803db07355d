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

export function required(complaint: string): (answer: string) => string | undefined {
  return (answer) => (answer.trim() === "" ? complaint : undefined);
}

/** `wanted`, or the same with a number that makes it new. */
export function unusedName(wanted: string, taken: { has(name: string): boolean }): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (!taken.has(name)) return name;
  }
}
