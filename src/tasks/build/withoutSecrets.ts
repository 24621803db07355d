import type { Guard } from "../../engine/ports";
import type { Evaluator } from "../../ledger/calls";
import type { ChatModel } from "../../models/chatModel";
import { Problem } from "../../problem";
import { Secrets } from "../../secrets/secrets";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { outputCommandOf } from "./taskCommands";

// A program that fails often prints its environment. These are all the ways by which its words leave it.

export function secretsOf(task: Task, { folder, env }: Surroundings): Promise<Secrets> {
  const programs = [...task.evaluators.map(({ settings }) => settings), outputCommandOf(task)].map(
    (one) => one && ("command" in one ? one.command : "url" in one ? one.url : undefined),
  );
  const settings = [...programs, task.validator];
  return Secrets.of(
    folder,
    env,
    settings.filter((text) => text !== undefined),
  );
}

/** It hides them once the row is scored, so that a check reads what the program really printed. */
export function evaluatorWithout(secrets: Secrets, inner: Evaluator): Evaluator {
  return {
    range: inner.range,
    isSpeed: inner.isSpeed,
    evaluate: async (components, row, context) => {
      const isGiven = (value: string): boolean =>
        JSON.stringify([components, row.value]).includes(JSON.stringify(value).slice(1, -1));
      const hidden = (text: string): string => secrets.hiddenIn(text, isGiven);
      const warn = (message: string): void => context.warn(hidden(message));
      const { output, diagnostics, steps, ...outcome } = await inner
        .evaluate(components, row, { ...context, warn })
        .catch(thrownWithout(secrets));
      // Its name may be all that marks a value as a secret.
      const named = Object.entries(diagnostics).map(([name, text]): [string, string] => [
        hidden(name),
        hidden(`${name} = ${text}`).slice(`${hidden(name)} = `.length),
      ]);
      return {
        ...(outcome.status === "failed" ? { ...outcome, error: hidden(outcome.error) } : outcome),
        ...(output !== undefined && { output: hidden(output) }),
        ...(steps && {
          steps: steps.map(({ name, error, ...step }) => ({
            ...step,
            ...(name !== undefined && { name: hidden(name) }),
            input: hidden(step.input),
            output: hidden(step.output),
            ...(error !== undefined && { error: hidden(error) }),
          })),
        }),
        diagnostics: Object.fromEntries(named),
      };
    },
  };
}

export function guardWithout(secrets: Secrets, inner: Guard): Guard {
  return async (...call) => {
    const objection = await inner(...call).catch(thrownWithout(secrets));
    return objection && secrets.hiddenIn(objection);
  };
}

/** For a critic that is shown what a program printed. */
export function modelWithout(secrets: Secrets, inner: ChatModel): ChatModel {
  return {
    complete: (messages, ...rest) =>
      inner.complete(
        messages.map((message) => ({ ...message, content: secrets.hiddenIn(message.content) })),
        ...rest,
      ),
  };
}

function thrownWithout(secrets: Secrets): (error: unknown) => never {
  return (error) => {
    if (error instanceof Problem) error.message = secrets.hiddenIn(error.message);
    throw error;
  };
}
