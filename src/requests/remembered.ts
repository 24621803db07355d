/** Enough for every text of the candidates that are being scored at once. */
const MOST_KEPT = 64;

/** The same function, which reads a text only once while that text is in use. */
export function remembered<T>(read: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();
  return (text) => {
    const value = kept.get(text) ?? read(text);
    if (kept.size >= MOST_KEPT && !kept.has(text)) kept.clear();
    kept.set(text, value);
    return value;
  };
}
