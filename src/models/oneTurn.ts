import { Problem } from "../problem";
import type { CallOptions, Message } from "./chatModel";

/** For a model that takes one message and no options. Throws if the task needs what it lacks. */
export function asOneTurn(
  messages: readonly Message[],
  options: CallOptions,
  who: string,
): { system?: string; user: string } {
  refuseOptions(options, who);
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  const turns = messages.filter(({ role }) => role !== "system");
  return {
    system: system.length > 0 ? system.join("\n\n") : undefined,
    user: turns.map(({ role, content }) => (turns.length > 1 ? `${role}: ${content}` : content)).join("\n\n"),
  };
}

export function refuseOptions({ tools, outputSchema, sampling = {} }: CallOptions, who: string): void {
  const lacking = (tools && "tools") ?? (outputSchema && "an output schema") ?? Object.keys(sampling)[0];
  if (lacking)
    throw new Problem("input", `${who} can't be given ${lacking}, which this task sets.`, {
      action: "chooseModels",
    });
}
