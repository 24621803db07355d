/** An error and its causes in words, without the stack. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = error.cause === undefined ? "" : explain(error.cause);
  return error.message.includes(cause) ? error.message : `${error.message}\n${cause}`;
}
