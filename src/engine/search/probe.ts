import type { Trace } from "../../ledger/calls";
import type { Components, Outcome } from "../../record/events";
import { scoreIn } from "../../record/scores";
import type { Search } from "./search";

/** A check that the evaluator reads the candidate at all. */
export interface Probe {
  ruined: Components;
  /** Called if it may not. The search waits for it. */
  onDoubt: (message: string) => Promise<void>;
}

const DOUBT =
  "A deliberately ruined candidate got the same score and diagnostics as the seed, so the evaluator may not be reading the workspace copy. An editable install or an absolute path can lead it to the real files.";

/** Runs a ruined candidate on the row where the seed has the most to lose. */
export async function probeEvaluator(
  search: Search,
  { ruined, onDoubt }: Probe,
  sample: readonly Trace[],
): Promise<void> {
  const scoreOf = ({ outcome }: Trace): number => scoreIn(outcome) ?? -Number.MAX_VALUE;
  const [best] = sample.toSorted((one, other) => scoreOf(other) - scoreOf(one));
  if (!best) return;
  const trial = search.ledger.addCandidate(0, {
    components: ruined,
    parents: [search.seed.id],
    origin: "trial",
  });
  const [trace] = await search.scoring.score(0, trial, [best.row]);
  if (!trace || gistOf(trace.outcome) !== gistOf(best.outcome)) return;
  search.ledger.warn(DOUBT);
  await onDoubt(DOUBT);
}

/** Test runners print times and addresses, which differ on every run. */
function gistOf(outcome: Outcome): string {
  return `${scoreIn(outcome) ?? ""} ${JSON.stringify(outcome).replace(/0x[\da-f]+|[\d.]+|[=_]{3,}/g, "")}`;
}
