import { MEASURES } from "../../evaluators/combinedEvaluator";
import { lengthOf } from "../../record/components";
import { measuredScore, noiseOf } from "../../record/measured";
import type { RunState, ScoredCandidate, Usage } from "../../record/state";
import { meanUse } from "../../record/uses";
import { scaleOf } from "../scores";

/** Something that candidates can be plotted by. */
export interface Axis {
  name: string;
  /** What its values count, where the name doesn't say. */
  unit?: string;
  /** It was measured in passing, and is no objective. A small lead on it is only jitter. */
  isIncidental?: boolean;
  lowerIsBetter: boolean;
  isPercent: boolean;
  /** By candidate. */
  values: Partial<Record<string, number>>;
}

export interface ProgressView {
  unit: "dollars" | "evaluator calls";
  total: number;
  /** What had been spent when each candidate was kept. */
  spentAt: Partial<Record<string, number>>;
  /** The seed, and then each change of leader. */
  leads: { spent: number; score: number }[];
  /** Where the seed would score nine times in ten, if it ran again. */
  band?: [number, number];
}

/** Nine in ten of a normal distribution lie within this many standard deviations. */
const NINE_IN_TEN = 1.645;

const USES = [
  { name: "tokens", unit: "for each call", measure: "tokens", times: 1 },
  { name: "cost", unit: "in dollars for 1,000 calls", measure: "cost", times: 1000 },
  { name: "latency", unit: "in seconds", measure: "seconds", times: 1 },
] as const;

/** The score, the length in characters, each named objective, and what a call was measured to take. */
export function axesOf(state: RunState, pool: readonly ScoredCandidate[]): Axis[] {
  const kept = pool.filter(({ admitted }) => admitted);
  const axis = (name: string, valueOf: (one: ScoredCandidate) => number | undefined): Axis => ({
    name,
    lowerIsBetter: false,
    isPercent: false,
    values: Object.fromEntries(kept.map((one) => [one.id, valueOf(one)])),
  });
  const names = new Set(
    [...(kept[0]?.cells.values() ?? []), ...(kept.at(-1)?.cells.values() ?? [])].flatMap(({ objectives }) =>
      Object.keys(objectives ?? {}),
    ),
  );
  const named = [...names].flatMap((name) => {
    const plain = axis(name, (one) => measuredScore(state, one, name));
    const isNegated =
      MEASURES.some((measure) => measure === name) &&
      Object.values(plain.values).every((value = 0) => value <= 0);
    if (!isNegated)
      return ["score", "length"].includes(name) ? { ...plain, name: `${name} objective` } : plain;
    return name === "length"
      ? []
      : { ...axis(name, ({ id }) => negated(plain.values[id])), lowerIsBetter: true };
  });
  const used = USES.filter(({ name }) => !names.has(name)).map(({ name, unit, measure, times }) => {
    const valueOf = ({ cells }: ScoredCandidate): number | undefined => {
      const each = meanUse(
        state.validationRowIds.map((id) => cells.get(id)?.use),
        measure,
      );
      return each && times * each;
    };
    return { ...axis(name, valueOf), unit, isIncidental: true, lowerIsBetter: true };
  });
  return [
    { ...axis("score", (one) => measuredScore(state, one)), isPercent: scaleOf(state.setup) === "percent" },
    { ...axis("length", ({ components }) => lengthOf(components)), lowerIsBetter: true },
    ...named,
    ...used.filter(({ values }) => Object.values(values).some(Boolean)),
  ];
}

export function progressView(state: RunState, pool: readonly ScoredCandidate[]): ProgressView {
  const { usage, leads } = state;
  const isPriced = usage.knownCost > 0 && usage.unpricedCalls === 0;
  const spendOf = (used: Usage): number => (isPriced ? used.knownCost : used.evaluatorCalls);
  const [seed] = pool;
  const byId = new Map(pool.map((one) => [one.id, one]));
  const steps = [...(seed?.admittedAt ? [{ candidateId: seed.id, usage: seed.admittedAt }] : []), ...leads];
  const [score, noise] = seed?.admitted ? [measuredScore(state, seed), noiseOf(state, seed)] : [];
  return {
    unit: isPriced ? "dollars" : "evaluator calls",
    total: spendOf(usage),
    spentAt: Object.fromEntries(pool.map(({ id, admittedAt }) => [id, admittedAt && spendOf(admittedAt)])),
    leads: steps.flatMap(({ candidateId, usage: used }) => {
      const leader = byId.get(candidateId);
      const score = leader && measuredScore(state, leader);
      return score === undefined ? [] : { spent: spendOf(used), score };
    }),
    band:
      score === undefined || noise === undefined
        ? undefined
        : [score - NINE_IN_TEN * noise, score + NINE_IN_TEN * noise],
  };
}

function negated(value: number | undefined): number | undefined {
  return value === undefined ? undefined : 0 - value;
}
