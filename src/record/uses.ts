import { mean } from "./arithmetic";
import { lengthOf } from "./components";
import type { Candidate, Saving, Use } from "./events";
import type { RunState } from "./state";

/** The mean over the calls that told it. Undefined if none did. */
export function meanUse(uses: readonly (Use | undefined)[], measure: keyof Use): number | undefined {
  const known = uses.flatMap((use) => use?.[measure] ?? []);
  return known.length > 0 ? mean(known) : undefined;
}

/** What the finalist saved on the verdict's calls, where both sides ran afresh on the same rows. */
export function savingOf({ tests = [] }: RunState, baseline: Candidate, finalist: Candidate): Saving {
  const saved = (measure: keyof Use, calls: number): number | null => {
    const [before, after] = [baseline, finalist].map(({ id }) =>
      meanUse(
        tests.flatMap(({ candidateId, use }) => (candidateId === id ? [use] : [])),
        measure,
      ),
    );
    return before === undefined || after === undefined ? null : Number((calls * (before - after)).toFixed(6));
  };
  return {
    characters: [lengthOf(baseline.components), lengthOf(finalist.components)],
    tokensPerThousandCalls: saved("tokens", 1000),
    dollarsPerThousandCalls: saved("cost", 1000),
    secondsPerCall: saved("seconds", 1),
  };
}
