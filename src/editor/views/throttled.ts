/** A refresh may take this share of the time at most, however large what it refreshes has grown. */
const MOST_BUSY = 0.05;

/** Folds a burst of calls into one, a moment later. A fast run has thousands of events a second. */
export function throttled(refresh: () => void, intervalMs = 100): () => void {
  let timer: NodeJS.Timeout | undefined;
  let lastMs = 0;
  const run = (): void => {
    timer = undefined;
    const started = performance.now();
    refresh();
    lastMs = performance.now() - started;
  };
  return () => {
    timer ??= setTimeout(run, Math.max(intervalMs, lastMs / MOST_BUSY));
  };
}
