import * as vscode from "vscode";

/** VS Code hides a fourth notification in 800 ms, so those of quick steps could keep an error from showing. */
const SLOW_MS = 400;

/** Does work, and once it is slow, shows it in a notification that can cancel it. */
export async function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, tell: (message: string) => void) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  let latest: string | undefined;
  let shown: vscode.Progress<{ message?: string }> | undefined;
  const done = work(stop.signal, (message) => {
    latest = message;
    shown?.report({ message });
  });
  const options = {
    title: `GEPA: ${title}`,
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => stop.abort());
      (shown = progress).report({ message: latest });
      return Promise.allSettled([done]);
    });
  }, SLOW_MS);
  try {
    return await done;
  } catch (error) {
    throw stop.signal.aborted ? new vscode.CancellationError() : error;
  } finally {
    clearTimeout(timer);
  }
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const stop = new AbortController();
  if (token.isCancellationRequested) stop.abort();
  token.onCancellationRequested(() => stop.abort());
  return stop.signal;
}
