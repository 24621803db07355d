import { fraction, seededRandom, type Random } from "../../src/engine/random";
import { judge } from "../../src/engine/verdict/judge";
import { verdictText } from "../../src/reports/verdictText";
import { points } from "./arena/tables";

const PAIRS = 5000;
const GAIN = 0.1;

/** A row's two scores, where the finalist is truly better by `gain`. */
type Draw = (random: Random, gain: number) => { seed: number; finalist: number };

const normal = (random: Random) =>
  Math.sqrt(-2 * Math.log(1 - fraction(random))) * Math.cos(2 * Math.PI * fraction(random));
const skewed = (random: Random) => 0.2 * (Math.exp(normal(random)) - Math.exp(0.5));

const DRAWS: Record<string, Draw> = {
  "pass or fail": (random, gain) => {
    const ease = 0.3 + 0.6 * fraction(random);
    return { seed: Number(fraction(random) < ease), finalist: Number(fraction(random) < ease + gain) };
  },
  continuous: (random, gain) => {
    const ease = fraction(random);
    return { seed: ease + 0.2 * normal(random), finalist: ease + gain + 0.2 * normal(random) };
  },
  skewed: (random, gain) => ({ seed: skewed(random), finalist: gain + skewed(random) }),
  // Not exchangeable: a little better on most rows, and far worse on a few.
  "skewed differences": (random, gain) => ({ seed: 0, finalist: gain - skewed(random) }),
};

/** How often the verdict confirms where nothing was gained, and how often its interval holds a planted gain. */
export function calibration() {
  const random = seededRandom(1);
  const table = {};
  for (const [name, draw] of Object.entries(DRAWS)) {
    for (const rows of [12, 30, 200]) {
      const verdictOn = (gain: number) =>
        judge(
          Array.from({ length: rows }, () => [draw(random, gain)]),
          { basis: "sealed", attempt: 1, searchGain: 0 },
          random,
        );
      let [confirmed, unqualified, covered] = [0, 0, 0];
      for (let pair = 0; pair < PAIRS; pair++) {
        const verdict = verdictOn(0);
        if (verdict.status === "confirmed") {
          confirmed++;
          unqualified += Number(!verdictText(verdict, "plain").includes("typical rows"));
        }
        const [lowest, highest] = verdictOn(GAIN).interval!;
        if (lowest <= GAIN && GAIN <= highest) covered++;
      }
      table[`${name}, ${rows} rows`] = {
        "false wins %": points(confirmed / PAIRS),
        "claimed on average %": points(unqualified / PAIRS),
        "covered %": points(covered / PAIRS),
      };
    }
  }
  return table;
}

/** How often a true gain of 15 points is confirmed, where a quarter of the rows differ. */
export function power() {
  const random = seededRandom(1);
  const pair = (draw: number) => [
    { seed: Number(draw >= 0.2), finalist: Number(draw < 0.2 || draw >= 0.25) },
  ];
  const table = {};
  for (const rows of [18, 36, 72]) {
    const verdicts = Array.from({ length: PAIRS }, () => {
      const units = Array.from({ length: rows }, () => pair(fraction(random)));
      return judge(units, { basis: "sealed", attempt: 1, searchGain: 0 }, random);
    });
    const confirmed = verdicts.filter(({ status }) => status === "confirmed").length;
    table[`${rows} sealed rows`] = { "confirmed %": points(confirmed / PAIRS) };
  }
  return table;
}
