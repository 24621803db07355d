import type { CallContext } from "../engine/ports";

export interface ChatModel {
  /** Throws `RequestRefused` when this request is at fault, and a `Problem` when any other would fail too. */
  complete(messages: readonly Message[], context: CallContext, options?: CallOptions): Promise<Reply>;
}

/** What a candidate may set beside its prompt. */
export interface CallOptions {
  /** By the names that the endpoint knows. They override the model's own settings. */
  sampling?: Readonly<Record<string, number>>;
  outputSchema?: object;
}

export interface Message {
  role: "system" | "user" | "assistant";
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
