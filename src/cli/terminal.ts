import { stripVTControlCharacters } from "node:util";
import { answerText } from "../evaluators/scorer";
import type { ChatModel } from "../models/chatModel";

/** Progress goes to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** A report goes to standard output. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** It may quote rows and models, whose text must not steer the terminal. */
function harmless(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

/** The same model, telling each request and reply but those of sealed rows. */
export function verbosely(model: ChatModel, name: string): ChatModel {
  return {
    complete: async (messages, context, options) => {
      const reply = await model.complete(messages, context, options);
      if (context.sealed) return reply;
      const request = messages.map(({ role, content }) => `--- To ${name}, as ${role} ---\n${content}`);
      tell([...request, `--- From ${name} ---\n${answerText(reply)}\n`].join("\n"));
      return reply;
    },
  };
}
