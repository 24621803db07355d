import type { CallContext } from "../engine/ports";

export interface ChatModel {
  /** Throws `RequestRefused` when this request is at fault, and a `Problem` when any other would fail too. */
  complete(messages: readonly Message[], context: CallContext): Promise<Reply>;
}

export interface Message {
  role: "system" | "user";
  content: string;
}

export interface Reply {
  /** The answer alone, without the model's reasoning. */
  text: string;
  cutOff: boolean;
}

export class RequestRefused extends Error {
  constructor(
    message: string,
    readonly tooLong: boolean,
  ) {
    super(message);
  }
}
