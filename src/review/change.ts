import type { Hunk } from "../text/lineDiff";

/** What a hunk takes out of a component's text, and what it puts in. */
export interface Change {
  component: string;
  removed: readonly string[];
  added: readonly string[];
}

export function changeOf(component: string, base: readonly string[], { start, end, lines }: Hunk): Change {
  return { component, removed: base.slice(start, end), added: lines };
}
