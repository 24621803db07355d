import type { Check } from "../../datasets/checkSchema";
import { sum } from "../../record/arithmetic";
import type { Scored } from "../scorer";
import type { Grade } from "./grade";

export interface Result extends Pick<Grade, "score" | "complaint"> {
  weight: number;
  objective?: string;
}

/** The weighted mean of a row's checks, with the complaints of those that fell short. */
export function outcomeOf(results: readonly Result[]): Scored {
  const names = [...new Set(results.flatMap(({ objective }) => objective ?? []))];
  const objectives = names.map((name) => [name, meanOf(results.filter((one) => one.objective === name))]);
  const feedback = results.flatMap(({ score, complaint }) => (score < 1 ? complaint : [])).join(" ");
  return {
    status: "scored",
    score: results.length > 0 ? meanOf(results) : 1,
    ...(names.length > 0 && { objectives: Object.fromEntries(objectives) as Record<string, number> }),
    diagnostics: feedback ? { feedback } : {},
  };
}

export function resultOf(
  { weight = 1, objective, negate }: Pick<Check, "weight" | "objective" | "negate">,
  { score, claim, complaint }: Grade,
): Result {
  return negate
    ? { weight, objective, score: 1 - score, complaint: `Wrong: the output must not ${claim}.` }
    : { weight, objective, score, complaint };
}

/** Checks that all have no weight count alike. */
function meanOf(results: readonly Result[]): number {
  const weights = results.some(({ weight }) => weight > 0)
    ? results.map(({ weight }) => weight)
    : results.map(() => 1);
  return sum(results.map(({ score }, at) => score * (weights[at] ?? 0))) / sum(weights);
}
