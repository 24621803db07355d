import type { Candidate } from "../../record/events";
import { isPerfect, scoreIn } from "../../record/scores";
import type { Shown, Suspicion } from "../ports";
import type { Search } from "./search";

/** Tells this request from those of the iteration that rewrite a component. */
const SUBJECT = "(the component at fault)";

/** The components that a proposal rewrites. One that the program has never sent is not among them. */
export async function componentsDue(
  search: Search,
  iteration: number,
  parent: Candidate,
  { traces }: Shown,
): Promise<string[]> {
  const { parts, proposer } = search.options;
  const inUse = componentsInUse(search);
  const inTurn = (names: readonly string[]): string[] =>
    names.slice((iteration - 1) % names.length).slice(0, 1);
  if (parts.components === "together" || inUse.length === 1) return inUse;
  if (parts.components === "in-turn" || !search.goal.needsFailures) return inTurn(inUse);

  const failures = traces.filter(({ outcome }) => !isPerfect(search.state, scoreIn(outcome)));
  const involved = inUse.filter((name) =>
    failures.some(({ outcome }) => outcome.sent?.includes(name) ?? true),
  );
  const suspects = involved.length > 0 ? involved : inUse;
  if (suspects.length === 1 || failures.length === 0) return inTurn(suspects);
  const { hints } = search.state;
  const ask = proposer.blame?.({
    parent: parent.components,
    suspects,
    failures,
    hints,
    tried: rewritesIn(search),
  });
  const blamed = ask && (await search.ledger.reflect(iteration, SUBJECT, ask));
  return blamed && "text" in blamed ? [blamed.text] : inTurn(suspects);
}

/** Says, before the search, which prompts the program was not seen to send. */
export function nameUnsent({ ledger, seed, state }: Search): void {
  const { sent } = ledger.notes;
  const all = Object.keys(seed.components);
  const unsent = sent ? all.filter((name) => !sent.has(name)) : [];
  if (unsent.length === 0) return;
  const where = state.setup?.mode === "single-task" ? "" : " on the rows that were run";
  const names = unsent.map((name) => `"${name}"`).join(", ");
  ledger.warn(
    unsent.length === all.length
      ? `The program's model calls held no text of ${names}${where}. Check that it reads the text that is being optimized.`
      : `The program never sent ${names}${where}. A prompt is left alone for as long as it is not sent.`,
  );
}

/** All of them, unless the program's steps show that it sends only some. */
export function componentsInUse({ ledger, seed }: Search): string[] {
  const all = Object.keys(seed.components);
  const sent = all.filter((name) => ledger.notes.sent?.has(name));
  return sent.length > 0 ? sent : all;
}

/** What each rewrite so far did to the score. */
export function rewritesIn(search: Search): Suspicion["tried"] {
  const { state, metric, common } = search;
  return state.candidates.flatMap((child) => {
    if (child.origin !== "reflection" || child.cells.size === 0) return [];
    const parent = search.current({ id: child.parents[0] ?? "" });
    const { gain } = metric.compare(state, child, parent, common);
    return changedIn(child, parent).map((component) => ({ component, gain }));
  });
}

export function changedIn(one: Candidate, from: Candidate): string[] {
  return Object.keys(one.components).filter((name) => one.components[name] !== from.components[name]);
}
