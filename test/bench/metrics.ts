import assert from "node:assert/strict";
import { fraction, seededRandom, type Random } from "../../src/engine/random";
import { judge, type Unit } from "../../src/engine/verdict/judge";
import type { Metric, Verdict } from "../../src/record/events";
import { scoreBy } from "../../src/record/metrics";
import { points } from "./arena/tables";

const VERDICTS = 2000;
const MARGIN = 0.05;

/** A kind of row: its share of all rows, its label or weight, and how often each side gets it right. */
interface Kind {
  share: number;
  label?: string;
  weight?: number;
  right: [seed: number, finalist: number];
}

interface World {
  metric?: Metric;
  kinds: Kind[];
  /** How often the two sides share their luck on a row, so that they agree more. */
  alike?: number;
}

const BALANCED: Metric = { name: "balanced-accuracy", labels: 2 };
const F1: Metric = { name: "macro-f1", labels: 2 };
const WEIGHTED: Metric = { name: "mean", heaviest: 5 };

const byLabel = (metric: Metric, common: Kind["right"], rare: Kind["right"]): World => ({
  metric,
  kinds: [
    { share: 0.85, label: "common", right: common },
    { share: 0.15, label: "rare", right: rare },
  ],
});

const byWeight = (light: Kind["right"], heavy: Kind["right"]): World => ({
  metric: WEIGHTED,
  kinds: [
    { share: 0.9, weight: 1, right: light },
    { share: 0.1, weight: 5, right: heavy },
  ],
});

const plain = (right: Kind["right"], alike: number): World => ({ alike, kinds: [{ share: 1, right }] });

/** A wrong answer gives the other label. */
const tallyOf = ({ label, weight }: Kind) => ({
  label,
  weight,
  given: label && (label === "rare" ? "common" : "rare"),
});

/** The finalist less the seed, on all rows. */
function trueGain({ metric = { name: "mean" }, kinds }: World): number {
  const [seed, finalist] = [0, 1].map((side) =>
    scoreBy(
      metric,
      kinds.map((kind) => [
        { ...tallyOf(kind), weight: kind.share * (kind.weight ?? 1), score: kind.right[side] },
      ]),
    ),
  );
  return finalist! - seed!;
}

/** The world in which the finalist's rate on one kind of row gives exactly this gain. */
function tuned(worldAt: (rate: number) => World, gain: number): World {
  let [low, high] = [0, 1];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (trueGain(worldAt(middle)) < gain) low = middle;
    else high = middle;
  }
  assert.ok(Math.abs(trueGain(worldAt(low)) - gain) < 1e-9, "No rate gives that gain.");
  return worldAt(low);
}

function unitOf({ kinds, alike = 0 }: World, random: Random): Unit {
  const kind = fraction(random) < kinds[0].share ? kinds[0] : kinds[1];
  const luck = fraction(random);
  const lucks = [luck, fraction(random) < alike ? luck : fraction(random)];
  const [seed, finalist] = lucks.map((one, side) => Number(one < kind.right[side]));
  return [{ seed, finalist, tallies: [tallyOf(kind), tallyOf(kind)] }];
}

function sharesOf(
  draw: (random: Random) => Unit,
  rows: number,
  question: { metric?: Metric; margin?: number },
) {
  const random = seededRandom(rows);
  const statuses = Array.from({ length: VERDICTS }, () => {
    const units = Array.from({ length: rows }, () => draw(random));
    return judge(units, { basis: "sealed", attempt: 1, searchGain: 0, ...question }, random).status;
  });
  return (...wanted: Verdict["status"][]) =>
    points(statuses.filter((status) => wanted.includes(status)).length / VERDICTS);
}

/** Each makes a world from the finalist's rate on the rare rows. A trade is better on common rows, and never luckier. */
const LOPSIDED: Record<string, (rate: number) => World> = {
  "balanced accuracy, alike": (rate) => byLabel(BALANCED, [0.9, 0.9], [0.5, rate]),
  "balanced accuracy, a trade": (rate) => ({ ...byLabel(BALANCED, [0.8, 0.95], [0.65, rate]), alike: 1 }),
  "macro-F1, alike": (rate) => byLabel(F1, [0.9, 0.9], [0.5, rate]),
  "macro-F1, a trade": (rate) => ({ ...byLabel(F1, [0.85, 0.95], [0.65, rate]), alike: 1 }),
  "weights, alike": (rate) => byWeight([0.8, 0.8], [0.5, rate]),
  "weights, a trade": (rate) => ({ ...byWeight([0.7, 0.85], [0.65, rate]), alike: 1 }),
};

/** How often each metric's verdict finds a difference where there is none, and finds a true gain of 15 points. */
export function metrics() {
  const table = {};
  const worlds = { "plain mean": (rate: number) => plain([0.7, rate], 0.5), ...LOPSIDED };
  for (const [name, worldAt] of Object.entries(worlds)) {
    for (const rows of [36, 200]) {
      const [same, better] = [0, 0.15].map((gain) => {
        const world = tuned(worldAt, gain);
        return sharesOf((random) => unitOf(world, random), rows, { metric: world.metric });
      });
      table[`${name}, ${rows} rows`] = {
        "false Better %": same("confirmed"),
        "false Worse %": same("worse"),
        "true gain confirmed %": better("confirmed"),
      };
    }
  }
  return table;
}

/** How often a text passes as no worse where it loses exactly the margin, and where it loses nothing. */
export function margins() {
  const table = {};
  const worlds = {
    "only ever breaks rows": (rate: number) => plain([0.8, rate], 1),
    "differs on 5% of rows": (rate: number) => plain([0.8, rate], 0.85),
    "differs on 16% of rows": (rate: number) => plain([0.8, rate], 0.5),
    ...Object.fromEntries(Object.entries(LOPSIDED).filter(([name]) => name.includes("trade"))),
  };
  const add = (name: string, drawAt: (gain: number) => (random: Random) => Unit, metric?: Metric) => {
    for (const rows of [36, 60, 200]) {
      const [loses, same] = [-MARGIN, 0].map((gain) =>
        sharesOf(drawAt(gain), rows, { metric, margin: MARGIN }),
      );
      table[`${name}, ${rows} rows`] = {
        "false No worse %": loses("no-worse", "confirmed"),
        "true No worse %": same("no-worse", "confirmed"),
      };
    }
  };
  for (const [name, worldAt] of Object.entries(worlds)) {
    const drawAt = (gain: number) => {
      const world = tuned(worldAt, gain);
      return (random: Random) => unitOf(world, random);
    };
    add(name, drawAt, worldAt(0).metric);
  }
  // A little better on most rows, and ruined on a few.
  add("graded, with rare failures", (gain) => (random) => [
    { seed: 0.9, finalist: fraction(random) < (0.02 - gain) / 0.92 ? 0 : 0.92 },
  ]);
  return table;
}
