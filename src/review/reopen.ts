import type { RunState } from "../record/state";
import { overlay } from "./overlay";
import { isBlank, piecesBetween, withEdits } from "./pieces";
import { Review } from "./review";
import { Typing } from "./typing";

/** The texts that a run has for one component. */
export interface RunTexts {
  seed: string;
  candidates: readonly string[];
}

export function runTextsOf({ candidates, setup }: RunState, component: string): RunTexts {
  const texts = candidates.map(({ components }) => components[component] ?? "");
  return { seed: setup?.drafted.includes(component) ? "" : (texts[0] ?? ""), candidates: texts };
}

/**
 * Starts a review on a text that changed while none was following it: by `gepa apply`, a checkout or an earlier
 * review. What it holds word for word of the run's texts is no typing of the user's, and all else is.
 * @param recorded the base that an earlier review of this run left. It counts as far as the text bears it out.
 */
export function reopen(run: RunTexts, proposed: string, live: string, recorded?: string): Review {
  if (live === run.seed || run.candidates.includes(live)) return Review.of(live, proposed, live);
  const known = [...new Set([recorded ?? run.seed, run.seed, proposed])];
  // Sentences that swapped places can be aligned in two ways, so each text is tried as the start.
  const [best] = known
    .map((start) => [run.seed, ...known].reduce((base, text) => withHeld(base, text, live), start))
    .map((base) => ({ base, typed: typedSentences(base, live).length }))
    .sort((one, other) => one.typed - other.typed);
  let base = best?.base ?? run.seed;
  let typed = typedSentences(base, live);
  for (const text of run.candidates) {
    if (!typed.some((sentence) => text.includes(sentence))) continue;
    base = withHeld(base, text, live, "if it adds");
    typed = typedSentences(base, live);
  }
  return Review.of(base, proposed, live);
}

/** @param when a removal alone proves nothing of a candidate that the user may never have seen */
function withHeld(base: string, text: string, live: string, when?: "if it adds"): string {
  if (base === text) return base;
  const [typing, pieces] = [Typing.between(base, live), piecesBetween(base, text)];
  const held = pieces.filter((piece) => overlay(piece, text, typing).status === "held");
  if (!when) return withEdits(base, held);
  const isAdded = ({ text: added }: { text: string }): boolean =>
    !isBlank(added) && typing.pieces.some((typed) => typed.text.includes(added.trim()));
  return withEdits(base, held.length === pieces.length && held.some(isAdded) ? held : held.filter(isAdded));
}

function typedSentences(base: string, live: string): string[] {
  return [...Typing.between(base, live).sentences];
}
