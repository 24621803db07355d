import type { ToolCall } from "../models/chatModel";
import type { WireReply } from "./wire";

export interface RecordedStep {
  /** The model that answered. */
  name?: string;
  input: string;
  output: string;
  error?: string;
  /** The place of the earlier step whose conversation this one goes on with. Its input is only what is new. */
  continues?: number;
}

/** A program's model calls, in the order in which it made them. */
export class Transcript {
  readonly steps: RecordedStep[] = [];
  private readonly calls: ToolCall[][] = [];
  /** The latest request of each conversation. */
  private readonly conversations: { turns: readonly string[]; step: number }[] = [];

  get toolCalls(): ToolCall[] {
    return this.calls.flat();
  }

  /** Returns the way to end the step, with its reply or its error. */
  begin(model: string | undefined, turns: readonly string[]): (ending: WireReply | string) => void {
    const at = this.steps.length;
    // An agent sends its whole history each time, which would make a trace grow with the square of its steps.
    const earlier = this.conversations.findLast(
      (one) => one.turns.length < turns.length && one.turns.every((turn, place) => turn === turns[place]),
    );
    const added = turns.slice(earlier?.turns.length ?? 0);
    const echoes = earlier ? added.findIndex((turn) => !turn.startsWith("[assistant]")) : 0;
    const step: RecordedStep = {
      name: model,
      input: added.slice(Math.max(0, echoes)).join("\n"),
      output: "",
      continues: earlier?.step,
    };
    this.steps.push(step);
    return (ending) => {
      if (typeof ending === "string") {
        step.error = ending;
        return;
      }
      const calls = ending.toolCalls.map((call) => `Calls ${call.name}(${call.arguments})`);
      step.output = [ending.text, ...calls].filter(Boolean).join("\n");
      this.calls[at] = ending.toolCalls;
      // Only an answered request is gone on with. One that failed is sent again as it was.
      if (earlier) Object.assign(earlier, { turns, step: at });
      else this.conversations.push({ turns, step: at });
    };
  }
}
