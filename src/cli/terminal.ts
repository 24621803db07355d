import { stripVTControlCharacters } from "node:util";
import type { ChatModel } from "../models/chatModel";

/** Progress goes to standard error. It may quote rows and models, whose text must not steer the terminal. */
export function tell(text: string): void {
  process.stderr.write(`${stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "")}\n`);
}

/** The same model, telling each request and reply but those of sealed rows. */
export function verbosely(model: ChatModel, name: string): ChatModel {
  return {
    complete: async (messages, context, options) => {
      const reply = await model.complete(messages, context, options);
      if (context.sealed) return reply;
      const request = messages.map(({ role, content }) => `--- To ${name}, as ${role} ---\n${content}`);
      tell([...request, `--- From ${name} ---\n${reply.text}\n`].join("\n"));
      return reply;
    },
  };
}
