import { BudgetSpent } from "../../ledger/budget";
import { sum } from "../../record/arithmetic";
import { sameText } from "../../record/components";
import { changedIn, componentsInUse, rewritesIn } from "./components";
import { brokenMustPass, rerunError } from "./contest";
import type { Search } from "./search";

// An ablation of the finalist. A proposal wins or loses whole, so a change that does nothing can ride along with one
// that helps, and the user would have to review it and live with it.

/** Keeps the calls for `tryOldTexts` out of the search's reach, for this leader or for a child of it. */
export function setAsideForOldTexts(search: Search): void {
  const { ledger, options, common, state } = search;
  const inUse = componentsInUse(search).length;
  if (inUse < 2 || !search.goal.needsGains) return;
  // A child's newest change needs no trial, since its parent is that trial.
  const trials =
    options.parts.components === "together" ? inUse : changedIn(search.leader, search.seed).length;
  ledger.budget.setAside((state.verdictCalls ?? 0) + trials * common.length);
}

/** Tries each component that the leader has changed at its old text, and keeps only the changes that help. */
export async function tryOldTexts(search: Search): Promise<void> {
  const { ledger, state } = search;
  if (state.isSearchOver || state.candidates.length === 0 || !search.goal.needsGains) return;
  const changed = (): string[] => changedIn(search.leader, search.seed);
  const rewrites = changed().length > 1 ? rewritesIn(search) : [];
  const gainOf = (name: string): number =>
    sum(rewrites.map(({ component, gain }) => (component === name ? gain : 0)));
  // The least promising go first. The last change that is left is what the verdict itself tests.
  const waiting = changed().sort((one, other) => gainOf(one) - gainOf(other));
  for (const [at, name] of waiting.entries()) {
    if (changed().length < 2) return;
    ledger.budget.setAside(state.verdictCalls ?? 0);
    try {
      await tryOldText(search, name);
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      const names = waiting.slice(at).map((one) => `"${one}"`);
      ledger.warn(
        `The budget ended before the old text of ${names.join(", ")} was tried. Its change may not be needed.`,
      );
      return;
    }
  }
}

async function tryOldText(search: Search, name: string): Promise<void> {
  const { ledger, leader, seed, common, metric } = search;
  const components = { ...leader.components, [name]: seed.components[name] ?? "" };
  const known = search.state.candidates.find(
    (one) => one.origin !== "trial" && sameText(components, one.components),
  );
  // The task's validator may need two texts to change together.
  if (!known && (await search.objectionTo(0, components, leader))) return;
  const reason = `"${name}" is back at its old text, to see whether its change is needed.`;
  const { id } =
    known ?? search.addCandidate(0, { components, parents: [leader.id], origin: "restored", reason });
  await search.scoring.cover(0, search.current({ id }), common);

  const restored = search.current({ id });
  const { gain } = metric.compare(search.state, search.leader, restored, common);
  // A change that does nothing still seems to gain or lose what a second run of the same text would.
  const helps = gain > rerunError(search, 1);
  if (helps || (await brokenMustPass(search, { iteration: 0, challenger: restored }))) return;
  if (!restored.admitted) ledger.emit({ type: "admitted", candidateId: id });
  ledger.emit({ type: "led", candidateId: id });
}
