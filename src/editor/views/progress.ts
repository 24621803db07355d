import * as vscode from "vscode";

/** Shows slow work in a notification that can cancel it. */
export function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, tell: (message: string) => void) => Promise<T>,
): Thenable<T> {
  const options = {
    title: `GEPA: ${title}`,
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(options, (progress, token) => {
    const signal = signalOf(token);
    return work(signal, (message) => progress.report({ message })).catch((error: unknown) => {
      throw signal.aborted ? new vscode.CancellationError() : error;
    });
  });
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const stop = new AbortController();
  if (token.isCancellationRequested) stop.abort();
  token.onCancellationRequested(() => stop.abort());
  return stop.signal;
}
