import type { HostMessage, PageMessage } from "./protocol";

declare function acquireVsCodeApi(): { postMessage(message: PageMessage): void };

const host = acquireVsCodeApi();

export function send(message: PageMessage): void {
  host.postMessage(message);
}

/** Returns the function that stops listening. */
export function listen(receive: (message: HostMessage) => void): () => void {
  const listener = ({ data }: MessageEvent<HostMessage>): void => receive(data);
  window.addEventListener("message", listener);
  return () => window.removeEventListener("message", listener);
}
