import { useLayoutEffect, useState } from "preact/hooks";
import type { Answers, HostMessage, PageMessage, PageState, Question } from "./protocol";

declare function acquireVsCodeApi(): {
  postMessage(message: PageMessage): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
};

export const host = acquireVsCodeApi();

export function send(message: PageMessage): void {
  host.postMessage(message);
}

/** Returns the function that stops listening. */
export function listen(receive: (message: HostMessage) => void): () => void {
  const listener = ({ data }: MessageEvent<HostMessage>): void => receive(data);
  window.addEventListener("message", listener);
  return () => window.removeEventListener("message", listener);
}

/**
 * The host's latest answer. The last one stays until the next is in, so that nothing flickers.
 * @param version asks again when this changes, since a live run may have a new answer
 */
export function useAnswer<Asked extends Question>(
  question: Asked,
  version: unknown,
): Answers[Asked["about"]] | undefined {
  const key = JSON.stringify(question);
  const [answered, setAnswered] = useState<Answers[Asked["about"]]>();
  useLayoutEffect(
    () =>
      listen((message) => {
        if (message.type === "answer" && message.key === key)
          setAnswered(message.answer as Answers[Asked["about"]]);
      }),
    [key],
  );
  useLayoutEffect(() => send({ type: "ask", key, question }), [key, version]);
  return answered;
}
