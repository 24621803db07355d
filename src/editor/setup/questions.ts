import { AsyncLocalStorage } from "node:async_hooks";
import * as vscode from "vscode";
import { Interview } from "./interview";
import { pickItem, typeText, type TextOptions } from "./quickInput";

// A question that is dismissed throws CancellationError, which ends the whole command quietly.

/** The set-up that a question is part of, however deep in a step it is asked. */
export const interviews = new AsyncLocalStorage<Interview | undefined>();

export interface Choice<T> extends vscode.QuickPickItem {
  value: T;
}

export async function choose<T>(
  title: string,
  choices: Choice<T>[] | Promise<Choice<T>[]>,
  hint?: string,
): Promise<T> {
  let picked: Choice<T> | undefined;
  const withLabel = async (label: string): Promise<boolean> => {
    const alike = (await choices).filter((one) => one.label === label);
    // Two strings of a file may have one label, and then their details tell them apart.
    picked = alike.length === 1 ? alike[0] : (await choices).find((one) => wholeOf(one) === label);
    return picked !== undefined;
  };
  await current().answer({ id: `${title}\n${hint ?? ""}`, title }, withLabel, async (last, goBack) => {
    const isLast = (one: Choice<T>): boolean => last === one.label || last === wholeOf(one);
    const one = (picked = await pickItem(title, choices, hint, (all) => all.findIndex(isLast), goBack));
    return (await choices).filter(({ label }) => label === one.label).length > 1 ? wholeOf(one) : one.label;
  });
  return (picked as Choice<T>).value;
}

/** @param complaint what was wrong with the last answer */
export function ask(title: string, options: TextOptions, complaint?: string): Promise<string> {
  const { prompt = "", password, value, validateInput } = options;
  return current().answer(
    { id: `${title}\n${prompt}`, title, isSecret: password },
    (answer) => !validateInput?.(answer),
    (last, goBack) =>
      typeText(
        title,
        complaint ? { ...options, prompt: `${complaint} ${prompt}` } : { ...options, value: last ?? value },
        goBack,
      ),
  );
}

/** For a question that a dialog puts. Closing the dialog goes back. */
export function askOtherwise(title: string, put: () => Promise<string | undefined>): Promise<string> {
  return current().answer(
    { id: title, title },
    () => true,
    async (_last, goBack) => {
      const answer = await put();
      if (answer === undefined) throw goBack?.() ?? new vscode.CancellationError();
      return answer;
    },
  );
}

/** Slow or paid work, which a set-up doesn't repeat when the user goes back. Its own questions are no part of it. */
export function once<T>(key: unknown[], work: () => Promise<T>): Promise<T> {
  return current().once(JSON.stringify(key), () => interviews.run(undefined, work));
}

function current(): Interview {
  return interviews.getStore() ?? new Interview();
}

function wholeOf({ label, description, detail }: vscode.QuickPickItem): string {
  return [label, description, detail].filter(Boolean).join(", ");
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
