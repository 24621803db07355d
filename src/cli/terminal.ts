import { fstatSync, writeFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { answerText } from "../evaluators/scorer";
import type { ChatModel } from "../models/chatModel";
import { messageOf, Problem } from "../problem";
import { jsonWithoutControls, withControlsShown } from "../text/controls";

/** Standard output took only a part of what it was given, and so can take no more. */
export class OutputLost extends Problem {}

/** Progress goes to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** A report goes to standard output. */
export function print(text: string): void {
  printExactly(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  printExactly(`${jsonWithoutControls(value)}\n`);
}

/** A file or a pipe gets every character. A terminal is shown those that it would obey. */
export function printExactly(text: string): void {
  const { fd, isTTY } = process.stdout;
  try {
    // Node's stream takes no notice when a file has room for only a part.
    if (fstatSync(fd).isFile()) writeFileSync(fd, text);
    else process.stdout.write(isTTY ? withControlsShown(text) : text);
  } catch (error) {
    throw new OutputLost("system", `Standard output can't be written: ${messageOf(error)}.`);
  }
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
