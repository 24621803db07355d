import type { Trace } from "../../ledger/calls";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Components } from "../../record/events";
import { isPerfect, scoreOf } from "../../record/scores";
import { noiseIn } from "../noise";
import type { Plan } from "../plan";
import type { Search } from "./search";

const DRAFT_ATTEMPTS = 3;

/**
 * Drafts what the seed lacks, scores it, and measures the noise.
 * @param replan gives the plan anew, once the first call has shown what calls cost.
 * @returns the seed's results
 */
export async function openWith(
  search: Search,
  seedText: Components,
  first: Plan,
  replan: () => Plan,
): Promise<Trace[]> {
  const {
    ledger,
    scoring,
    options: { rows },
  } = search;
  const components = { ...seedText };
  const missing = emptyIn(seedText);
  for (const name of missing) components[name] = await draft(search, components, name);
  const seed = ledger.addCandidate(0, { components, parents: [], origin: "seed" });

  // One row goes first: it shows a broken set-up for the price of one call, and what a call costs.
  const sample = await scoring.score(0, seed, first.common.slice(0, 1));
  const { common, noiseRows } = ledger.budget.limitsCost ? replan() : first;
  sample.push(...(await scoring.score(0, seed, common.slice(1))));
  // A first draft may well crash the evaluator, and reflection can mend that. The user's own text should not.
  if (missing.length === 0) scoring.requireAnyScore();

  sample.push(...(await scoring.score(0, seed, noiseRows)));
  const noise = noiseIn(sample);
  if (noise !== undefined) ledger.emit({ type: "noiseMeasured", noise });
  ledger.emit({ type: "admitted", candidateId: seed.id });

  await scoring.cover(0, seed, rows.mustPass);
  const failing = rows.mustPass.filter(
    ({ id }) => !isPerfect(search.state, scoreOf(search.seed.cells.get(id))),
  );
  if (search.state.setup?.range && failing.length > 0) {
    const message = `The seed already fails ${failing.length} of the ${rows.mustPass.length} must-pass rows. A candidate is barred only for doing worse on one.`;
    ledger.warn(message);
  }
  return sample;
}

async function draft(search: Search, others: Components, component: string): Promise<string> {
  let refusal: string | undefined;
  for (let attempt = 1; attempt <= DRAFT_ATTEMPTS; attempt++) {
    const proposal = await search.ledger.reflect(0, component, (context) =>
      search.options.proposer.draft(component, refusal, context),
    );
    refusal =
      "text" in proposal
        ? await search.objectionTo(0, { ...others, [component]: proposal.text })
        : proposal.refusal;
    if ("text" in proposal && refusal === undefined) return proposal.text;
  }
  throw new Problem("system", `The reflection model drafted no usable seed. ${refusal ?? ""}`, {
    action: "chooseModels",
  });
}
