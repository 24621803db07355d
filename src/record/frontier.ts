import { TIE_SHARE } from "./arithmetic";
import { measuredScore, rowScores } from "./measured";
import type { RunState, ScoredCandidate } from "./state";

/**
 * Each candidate on the Pareto frontier, strongest first, with the keys that it leads, alone or tied.
 * Keys are numbered; where rows are keys they come first, in the order of `validationRowIds`.
 */
export type Frontier = Map<ScoredCandidate, number[]>;

/** Past this many, the oldest leave the pool, so that an iteration of a long run takes no longer than an early one. */
const MOST_IN_POOL = 500;

/** GEPA's frontier is a cover of the keys: from the weakest upward, drop whoever leads none that others don't. */
export function frontierOf(state: RunState, pool = strongestFirst(state)): Frontier {
  const profiles = pool.map(profiler(state));
  const tops = new Float64Array(profiles[0]?.length ?? 0).fill(-Infinity);
  for (const profile of profiles) {
    for (let key = 0; key < tops.length; key++) {
      const score = profile[key] ?? NaN;
      if (score > (tops[key] ?? 0)) tops[key] = score;
    }
  }

  const least = tops.map((top) => Math.max(-Number.MAX_VALUE, top - TIE_SHARE * Math.abs(top)));
  const leaderCounts = new Int32Array(tops.length);
  const keysLed = profiles.map((profile) => {
    const keys: number[] = [];
    for (let key = 0; key < tops.length; key++) {
      if (!((profile[key] ?? NaN) >= (least[key] ?? 0))) continue;
      keys.push(key);
      leaderCounts[key] = (leaderCounts[key] ?? 0) + 1;
    }
    return keys;
  });

  const frontier: Frontier = new Map(pool.map((candidate, index) => [candidate, keysLed[index] ?? []]));
  for (const [candidate, keys] of [...frontier].reverse()) {
    if (keys.some((key) => leaderCounts[key] === 1)) continue;
    frontier.delete(candidate);
    for (const key of keys) leaderCounts[key] = (leaderCounts[key] ?? 0) - 1;
  }
  return frontier;
}

/** The pool: the leader, which won its place on shared rows, and then the rest by their scores. */
export function strongestFirst(state: RunState): ScoredCandidate[] {
  const strength = (candidate: ScoredCandidate): number =>
    candidate.id === state.leaderId
      ? Number.MAX_VALUE
      : (measuredScore(state, candidate) ?? -Number.MAX_VALUE);
  return state.candidates
    .filter(({ admitted }) => admitted)
    .filter(({ id }, at, { length }) => at >= length - MOST_IN_POOL || id === state.leaderId)
    .map((candidate) => ({ candidate, strength: strength(candidate) }))
    .sort((one, other) => other.strength - one.strength)
    .map(({ candidate }) => candidate);
}

/** The named scores that the frontier is kept over. With none, it falls back on rows. */
function frontierObjectives({ setup, candidates }: RunState): string[] {
  if (setup?.frontier === "instance") return [];
  const names = new Set<string>();
  for (const { cells } of candidates.slice(-MOST_IN_POOL))
    for (const { objectives } of cells.values()) for (const name in objectives) names.add(name);
  return [...names];
}

function profiler(state: RunState): (candidate: ScoredCandidate) => Float64Array {
  const objectives = frontierObjectives(state);
  const rowsOf = ({ id }: ScoredCandidate, objective?: string): Float64Array =>
    rowScores(state, id, objective);
  if (objectives.length === 0) return (candidate) => rowsOf(candidate);
  return (candidate) => {
    if (state.setup?.frontier === "cartesian")
      return Float64Array.from(objectives.flatMap((name) => [...rowsOf(candidate, name)]));
    const means = objectives.map((name) => measuredScore(state, candidate, name) ?? NaN);
    return Float64Array.from(state.setup?.frontier === "hybrid" ? [...rowsOf(candidate), ...means] : means);
  };
}
