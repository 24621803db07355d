import type { Components, Ending, Findings, Verdict } from "../record/events";
import { measuredScore, rowsRunBy, standardErrorOf } from "../record/measured";
import { leaderOf } from "../record/scores";
import type { RunState, ScoredCandidate, Usage } from "../record/state";
import { bestCandidate, verdictOf } from "../record/verdict";
import { reusedCalls } from "./figures";
import { testFaults } from "./testFaults";
import { resultSentence } from "./verdictText";

/** What `--json` prints. It is a released interface: add to it, and never rename or remove. */
export interface JsonResult extends Ending {
  /** The finalist, or the seed where fresh calls favoured that. */
  best: JsonCandidate | null;
  finalist: JsonCandidate | null;
  verdict: Verdict & { sentence: string };
  /** The standard deviation of one call's score. */
  noise: number | null;
  usage: JsonUsage;
  testFaults: string[];
  research: Findings | null;
  warnings: readonly string[];
}

/** What is unknown is null. */
type JsonBill = Record<"cost" | "inputTokens" | "outputTokens", number | null>;

interface JsonUsage extends JsonBill, Omit<Usage, keyof JsonBill> {
  reusedCalls: number;
  byRole: Record<string, JsonBill & { calls: number }>;
  byIteration: (JsonBill & Pick<Usage, "evaluatorCalls" | "failedCalls" | "reflections">)[];
}

interface JsonCandidate {
  id: string;
  text: string;
  components: Components;
  score: number | null;
  /** How many rows that score was measured on. */
  scoredRows: number;
  /** How far that score would move on other rows. */
  standardError: number | null;
  /** How many of the dataset's rows its text holds. */
  quotedRows: number;
}

export function jsonResult(state: RunState, ending: Ending): JsonResult {
  const { warnings } = state;
  const described = (candidate: ScoredCandidate | undefined): JsonCandidate | null => {
    if (!candidate) return null;
    const { id, components } = candidate;
    return {
      id,
      text: Object.values(components)[0] ?? "",
      components,
      score: measuredScore(state, candidate) ?? null,
      scoredRows: rowsRunBy(state, candidate),
      standardError: standardErrorOf(state, candidate) ?? null,
      quotedRows: candidate.quotes?.length ?? 0,
    };
  };
  return {
    ...ending,
    best: described(bestCandidate(state)),
    finalist: described(leaderOf(state)),
    verdict: { ...verdictOf(state), sentence: resultSentence({ ...state, ending }) },
    noise: state.noise ?? null,
    usage: jsonUsage(state),
    testFaults: testFaults(state),
    research: state.findings ?? null,
    warnings,
  };
}

export function jsonUsage({ usage, spending, iterations, reused }: RunState): JsonUsage {
  return {
    ...usage,
    ...billOf(usage),
    reusedCalls: reusedCalls({ reused }),
    byRole: Object.fromEntries(
      Object.entries(spending).map(([role, own]) => [role, { calls: own.calls, ...billOf(own) }]),
    ),
    byIteration: iterations.map(({ usage: own }) => {
      const { evaluatorCalls, failedCalls, reflections } = own;
      return { evaluatorCalls, failedCalls, reflections, ...billOf(own) };
    }),
  };
}

function billOf(usage: Usage): JsonBill {
  const { inputTokens, outputTokens, untalliedCalls, knownCost, unpricedCalls, uncountedCalls } = usage;
  return {
    ...(untalliedCalls > 0 && inputTokens === 0
      ? { inputTokens: null, outputTokens: null }
      : { inputTokens, outputTokens }),
    cost: unpricedCalls + uncountedCalls > 0 ? null : Number(knownCost.toFixed(9)),
  };
}
