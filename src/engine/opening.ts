import type { Trace } from "../ledger/calls";
import { Problem } from "../problem";
import { scatter, sum } from "../record/arithmetic";
import { emptyIn } from "../record/components";
import type { Components } from "../record/events";
import type { Row } from "../record/row";
import { isPerfect, scoreIn, scoreOf } from "../record/scores";
import type { Evolution } from "./evolution";
import { SHORTEST_RACE, type Plan } from "./plan";

const DRAFT_ATTEMPTS = 3;

/**
 * Drafts what the seed lacks, scores it, and measures the noise.
 * @param replan gives the plan anew, once the first call has shown what calls cost
 * @returns the plan, and the seed's results on a sample of the rows
 */
export async function openWith(
  seedText: Components,
  evolution: Evolution,
  replan: () => Plan,
): Promise<{ plan: Plan; sample: Trace[] }> {
  const { search, rows } = evolution;
  const components = { ...seedText };
  const missing = emptyIn(seedText);
  for (const name of missing) components[name] = await draft(evolution, components, name);
  const seed = search.ledger.addCandidate(0, { components, parents: [], origin: "seed" });

  // One row goes first: it shows a broken set-up for the price of one call, and what a call costs.
  const sample = await search.score(0, seed, evolution.plan.validation.slice(0, 1));
  const plan = search.ledger.budget.limitsCost ? replan() : evolution.plan;
  const runsAll = plan.raceRows >= plan.validation.length;
  const size = runsAll
    ? plan.raceRows
    : Math.max(plan.noiseRows.length, Math.min(plan.raceRows, SHORTEST_RACE));
  sample.push(...(await search.score(0, seed, plan.validation.slice(1, size))));
  // A first draft may well crash the evaluator, and reflection can mend that. The user's own text should not.
  if (missing.length === 0) search.requireAnyScore();

  sample.push(...(await search.score(0, seed, plan.noiseRows)));
  const noise = noiseIn(sample);
  if (noise !== undefined) search.ledger.emit({ type: "noiseMeasured", noise });
  search.ledger.emit({ type: "admitted", candidateId: seed.id });

  await search.cover(0, seed, rows.mustPass);
  const failing = rows.mustPass.filter(
    ({ id }) => !isPerfect(search.state, scoreOf(search.seed.cells.get(id))),
  );
  if (search.state.setup?.range && failing.length > 0) {
    const message = `The seed already fails ${failing.length} of the ${rows.mustPass.length} must-pass rows. A candidate is barred only for doing worse on one.`;
    search.ledger.emit({ type: "warned", message });
  }
  return { plan, sample };
}

/** The standard deviation between runs of one row. Undefined if no row was scored twice. */
export function noiseIn(traces: readonly Trace[]): number | undefined {
  const byRow = new Map<Row, number[]>();
  for (const { row, outcome } of traces) {
    const score = scoreIn(outcome);
    if (score !== undefined) byRow.set(row, [...(byRow.get(row) ?? []), score]);
  }
  const runs = [...byRow.values()];
  const repeats = sum(runs.map(({ length }) => length - 1));
  const scatters = runs.map((scores) => (new Set(scores).size > 1 ? scatter(scores) : 0));
  return repeats > 0 ? Math.sqrt(sum(scatters) / repeats) : undefined;
}

async function draft(
  { search, proposer }: Evolution,
  others: Components,
  component: string,
): Promise<string> {
  let refusal: string | undefined;
  for (let attempt = 1; attempt <= DRAFT_ATTEMPTS; attempt++) {
    const proposal = await search.ledger.reflect(0, component, (context) =>
      proposer.draft(component, refusal, context),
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
