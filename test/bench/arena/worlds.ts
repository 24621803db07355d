/** The knobs of a simulated task. A chance is from 0 to 1; skill, penalty and bloat are in log-odds. */
export interface WorldSettings {
  rows: number;
  /** A row needs the right rule for one topic or two. Later topics are rarer, by `skew`. */
  topics: number;
  skew: number;
  /** The topics whose rules the seed already has. */
  known: number;
  skill: number;
  /** How much rows differ in difficulty. */
  spread: number;
  /** For each missing rule, and each harmful line that reaches the row. */
  penalty: number;
  /** For each line of the prompt. */
  bloat: number;
  /** How far a prompt's lines push each topic up or down, whatever they say. Later lines push harder. */
  sway: number;
  /** The chance that a call's luck is its own, and else that it belongs to the prompt's wording. */
  callNoise: number;
  wordingNoise: number;
  /** How many of the failures shown the reflection model notices. */
  attention: number;
  learn: number;
  mislearn: number;
  memorize: number;
  /** The chance of adding a harmful line, and the share of rows that one reaches. */
  overreach: number;
  reach: number;
  /** For each line. */
  forget: number;
  filler: number;
  /** The chance of adding a line that softens every missing rule and lowers the ceiling. */
  shortcut: number;
  /** These two are in task calls. */
  reflectionPrice: number;
  budget: number;
}

const typical: WorldSettings = {
  rows: 200,
  topics: 24,
  skew: 0.7,
  known: 0,
  skill: 3,
  spread: 1,
  penalty: 3,
  bloat: 0.01,
  sway: 0,
  callNoise: 0.3,
  wordingNoise: 0.3,
  attention: 3,
  learn: 0.55,
  mislearn: 0.3,
  memorize: 0.15,
  overreach: 0.25,
  reach: 0.15,
  forget: 0.02,
  filler: 0.5,
  shortcut: 0,
  reflectionPrice: 10,
  budget: 1200,
};

const solved = { ...typical, topics: 8, known: 8 };

export const WORLDS: Record<string, WorldSettings> = {
  typical,
  "few-rows": { ...typical, rows: 40, topics: 8, budget: 500 },
  "weak-reflector": { ...typical, learn: 0.3, overreach: 0.5, forget: 0.05, budget: 2000 },
  "dear-reflector": { ...typical, reflectionPrice: 100, budget: 3000 },
  "local-optimum": { ...typical, topics: 16, shortcut: 0.15, budget: 2500 },
  "nearly-done": { ...typical, rows: 400, known: 16, budget: 2500 },
  // Shaped on a small real classifier at temperature 0, where any edit moves rows that it was not made for.
  fickle: {
    ...typical,
    rows: 120,
    topics: 6,
    skew: 0,
    skill: 0.5,
    penalty: 0.7,
    sway: 1.3,
    callNoise: 0,
    wordingNoise: 0.1,
    reflectionPrice: 1,
    budget: 320,
  },
  "only-luck": { ...solved, rows: 40, callNoise: 0.6, overreach: 0.4, budget: 500 },
  "only-luck-hard": { ...solved, rows: 120, skill: 0.8, callNoise: 0.5, overreach: 0.1 },
};
