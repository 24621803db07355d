import { keyOf, normal, uniform, word } from "./chance";
import type { WorldSettings } from "./worlds";

export interface Case {
  number: number;
  name: string;
  topics: number[];
  ease: number;
  label: string;
}

/** What a prompt's lines amount to. */
export interface Reading {
  key: number;
  lines: string[];
  right: Set<number>;
  wrong: Set<number>;
  harmful: string[];
  memorized: Set<string>;
  hasShortcut: boolean;
  /** By topic, in log-odds. */
  sways: number[];
}

const UNSEEN_CASES = 1500;
/** The share of a line's sway that is left after each line below it. */
const FADING = 0.8;
const OPENING = "Rule: Give each case its label.";
export const SHORTCUT = "Rule: If unsure, guess from the usual pattern.";

/** A simulated task in which every prompt's true score is known. */
export class World {
  readonly cases: Map<string, Case>;
  readonly seedPrompt: string;
  private readonly unseen: Case[];
  private readonly readings = new Map<string, Reading>();
  private readonly calls = new Map<number, number>();

  constructor(
    readonly settings: WorldSettings,
    readonly seed: number,
  ) {
    const weights = Array.from({ length: settings.topics }, (_, topic) => (topic + 1) ** -settings.skew);
    const total = weights.reduce((sum, weight) => sum + weight);
    const topicOf = (number: number, slot: number): number => {
      let rest = total * uniform(seed, "topic", number, slot);
      return weights.findIndex((weight) => (rest -= weight) <= 0);
    };
    const all = Array.from({ length: settings.rows + UNSEEN_CASES }, (_, number) => ({
      number,
      name: `case-${word(seed, "name", number)}`,
      topics: [
        ...new Set([0, uniform(seed, "two", number) < 0.4 ? 1 : 0].map((slot) => topicOf(number, slot))),
      ],
      ease: settings.spread * normal(seed, "ease", number),
      label: `label-${word(seed, "label", number)}`,
    }));
    this.cases = new Map(all.slice(0, settings.rows).map((one) => [one.name, one]));
    this.unseen = all.slice(settings.rows);
    const known = Array.from({ length: settings.known }, (_, topic) => this.ruleFor(topic));
    this.seedPrompt = [OPENING, ...known].join("\n");
  }

  get rows(): { input: string; expected: string }[] {
    return [...this.cases.values()].map(({ name, label }) => ({ input: inputOf(name), expected: label }));
  }

  /** The expected score on cases that no optimizer is given. */
  trueScore(prompt: string): number {
    const reading = this.read(prompt);
    return this.unseen.reduce((sum, one) => sum + this.chanceOn(one, reading), 0) / UNSEEN_CASES;
  }

  /** The task model. Its luck belongs to the call, to the prompt's wording or to the case. */
  answer(prompt: string, input: string): string {
    const one = this.cases.get(/case-\w{8}/.exec(input)![0])!;
    const reading = this.read(prompt);
    const pair = keyOf(this.seed, reading.key, one.number);
    const call = keyOf(pair, this.countCall(pair));
    const { callNoise, wordingNoise } = this.settings;
    const owner =
      uniform(call, 1) < callNoise
        ? call
        : uniform(pair, 2) < wordingNoise
          ? pair
          : keyOf(this.seed, one.number);
    return uniform(owner, 3) < this.chanceOn(one, reading) ? one.label : `puzzled-by-${one.name}`;
  }

  /** How often this has been asked before. */
  countCall(key: number): number {
    const count = this.calls.get(key) ?? 0;
    this.calls.set(key, count + 1);
    return count;
  }

  ruleFor(topic: number, kind: "right" | "wrong" = "right"): string {
    return `Rule: On topic ${topic} follow method ${word(this.seed, kind, topic)}.`;
  }

  /** Harmful and harmless notes look alike. */
  note(number: number, harmful: boolean): string {
    const name = word(this.seed, "note", number, Number(harmful));
    return `Rule: Bear note ${name}${word(this.seed, name, Number(harmful))} in mind.`;
  }

  reaches(line: string, one: Case): boolean {
    return uniform(this.seed, line, one.number) < this.settings.reach;
  }

  read(prompt: string): Reading {
    const known = this.readings.get(prompt);
    if (known) return known;
    const lines = prompt.split("\n").filter((line) => line.startsWith("Rule: "));
    const reading: Reading = {
      key: keyOf(prompt),
      lines,
      right: new Set(),
      wrong: new Set(),
      harmful: [],
      memorized: new Set(),
      hasShortcut: lines.includes(SHORTCUT),
      sways: this.swaysOf(lines),
    };
    for (const line of lines) {
      const [, topic] = /On topic (\d+) /.exec(line) ?? [];
      const [, name, mark] = /Bear note (\w{8})(\w{8})/.exec(line) ?? [];
      const [memorized] = /case-\w{8}/.exec(line) ?? [];
      if (topic) reading[line === this.ruleFor(Number(topic)) ? "right" : "wrong"].add(Number(topic));
      if (name && mark === word(this.seed, name, 1)) reading.harmful.push(line);
      if (memorized) reading.memorized.add(memorized);
    }
    this.readings.set(prompt, reading);
    return reading;
  }

  private swaysOf(lines: readonly string[]): number[] {
    const { sway, topics } = this.settings;
    if (sway === 0) return [];
    const weights = lines.map((_, at) => FADING ** (lines.length - at));
    return Array.from({ length: topics }, (_, topic) => {
      const pushes = lines.map((line, at) => weights[at] * normal(this.seed, "sway", line, topic));
      return (sway * pushes.reduce((sum, push) => sum + push, 0)) / Math.hypot(1e-9, ...weights);
    });
  }

  private chanceOn(one: Case, reading: Reading): number {
    const { lines, right, wrong, harmful, memorized, hasShortcut, sways } = reading;
    if (memorized.has(one.name)) return 1;
    const { skill, penalty, bloat } = this.settings;
    let faults = harmful.filter((line) => this.reaches(line, one)).length;
    for (const topic of one.topics) {
      if (!right.has(topic)) faults += hasShortcut ? 1 / 4 : 1;
      if (wrong.has(topic)) faults += 1 / 2;
    }
    const ease = one.ease + (sways[one.topics[0]] ?? 0);
    const odds = (hasShortcut ? skill / 2 : skill) + ease - penalty * faults - bloat * lines.length;
    return 1 / (1 + Math.exp(-odds));
  }
}

export function inputOf(name: string): string {
  return `Kindly file ${name} under whichever label suits it best.`;
}
