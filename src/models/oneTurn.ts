import { isSystemTurn } from "../datasets/conversation";
import { Problem } from "../problem";
import type { CallOptions, Message } from "./chatModel";

/** For a model that takes one message and no options. Throws if the task needs what it lacks. */
export function asOneTurn(
  messages: readonly Message[],
  options: CallOptions,
  who: string,
): { system?: string; user: string } {
  refuseExtras(messages, options, who);
  const system = messages.filter(isSystemTurn).map(({ content }) => content);
  const turns = messages.filter((turn) => !isSystemTurn(turn));
  return {
    system: system.length > 0 ? system.join("\n\n") : undefined,
    user: turns.map(({ role, content }) => (turns.length > 1 ? `${role}: ${content}` : content)).join("\n\n"),
  };
}

/** For a model that takes only words. */
export function refuseExtras(
  messages: readonly Message[],
  { tools, outputSchema, sampling = {} }: CallOptions,
  who: string,
): void {
  const [inTurns] = messages.flatMap(({ role, toolCalls, parts = [] }) =>
    toolCalls || role === "tool"
      ? "earlier tool calls"
      : parts.flatMap(({ type }) => (type === "text" ? [] : "images or files")),
  );
  const lacking =
    (tools && "tools") ?? (outputSchema && "an output schema") ?? Object.keys(sampling)[0] ?? inTurns;
  if (lacking)
    throw new Problem("input", `${who} can't be given ${lacking}, which this task sets.`, {
      action: "chooseModels",
    });
}
