import { lengthOf } from "../../record/components";
import type { Candidate, Components } from "../../record/events";
import type { Search } from "./search";

/** Gains from worked examples level off at a few dozen. */
const MOST_AT_ONCE = 24;
const CHARACTERS_A_TOKEN = 4;

/** The examples that a run opens with, unless it has tried some. They are only of rows that have answers. */
export async function firstExamples(search: Search, iteration: number): Promise<Candidate | undefined> {
  const wereTried = search.state.candidates.some(({ origin }) => origin === "examples");
  return wereTried ? undefined : leaderWithExamples(search, iteration, false);
}

/**
 * The leader with search rows added as worked examples. It is tried again only if it paid the last time.
 * @param orOutputs a row with no answer may give an output that earned the top score
 */
export async function leaderWithExamples(
  search: Search,
  iteration: number,
  orOutputs = true,
): Promise<Candidate | undefined> {
  const { state, leader, options } = search;
  const { proposer, parts, rows } = options;
  // Where candidates are compared on the rows that they hold, examples would only hand them the answers.
  const common = new Set(search.common);
  if (!parts.examples || rows.mode !== "generalize" || rows.training.some((row) => common.has(row)))
    return undefined;
  const last = state.candidates.findLast(({ origin }) => origin === "examples");
  const base = last && search.current({ id: last.parents[0] ?? "" });
  if (
    last &&
    base &&
    (base.id === leader.id || search.metric.compare(state, last, base, search.common).gain <= 0)
  )
    return undefined;

  const unfit = new Set([...(leader.quotes ?? []), ...state.doubts].map(({ rowId }) => rowId));
  const fresh = rows.training
    .filter(({ id }) => !unfit.has(id))
    .map((row) => ({ row, bestOutput: orOutputs ? search.ledger.notes.bestOutputOn(row.id) : undefined }));
  // A few more beside many would change too little to be measured.
  if (2 * fresh.length < (leader.quotes?.length ?? 0)) return undefined;
  const warning = !last && proposer.warningOn?.(fresh);
  if (warning && !state.warnings.includes(warning)) search.ledger.warn(warning);
  // Fewer may fit where all are too long for the task's limit, its validator or its money.
  for (let most = MOST_AT_ONCE; most >= 1; most = Math.floor(most / 2)) {
    const components = proposer.withExamples?.(leader.components, fresh, most);
    if (!components) return undefined;
    if (isAffordable(search, components) && !(await search.objectionTo(iteration, components, leader)))
      return search.addCandidate(iteration, { components, parents: [leader.id], origin: "examples" });
  }
  return undefined;
}

/** Examples make every later call dearer: their own trial, a child's, and their half of the verdict. */
function isAffordable({ state, ledger, leader, trialCalls }: Search, components: Components): boolean {
  const { inputTokens = 0, outputTokens = 0, calls = 1 } = state.spending.task ?? {};
  const perCall = (CHARACTERS_A_TOKEN * (inputTokens + outputTokens)) / calls;
  const own = lengthOf(leader.components);
  const growth = (lengthOf(components) - own) / Math.max(perCall, own);
  return ledger.budget.affords((1 + growth) * 2 * trialCalls + (growth * (state.verdictCalls ?? 0)) / 2);
}
