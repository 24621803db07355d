/** Folds a burst of calls into one, a moment later. A fast run has thousands of events a second. */
export function throttled(refresh: () => void, intervalMs = 100): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      refresh();
    }, intervalMs);
  };
}
