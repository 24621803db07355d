import { SplitFolder } from "../../src/runs/splitFolder";
import { isFitToStage } from "../../src/runs/staging";
import { historyOf } from "../../src/runs/tries";
import { temporaryFolder } from "../support/editor/folders";
import { simulate } from "./arena/simulate";
import type { ArenaOptions } from "./arena/tables";
import { World } from "./arena/world";
import { WORLDS } from "./arena/worlds";

const NIGHTS = 30;

/** Months of nightly runs on a prompt that can't be improved, with real split files counting the tries. */
export async function nights({ runs: months, firstSeed }: ArenaOptions) {
  const settings = { ...WORLDS["only-luck-hard"], budget: 400 };
  const counts = { months, verdicts: 0, "months that staged a result": 0 };
  for (let seed = firstSeed; seed < firstSeed + months; seed++) {
    const [world, split] = [new World(settings, seed), new SplitFolder(temporaryFolder(), ["rows.json"])];
    let hasStaged = false;
    for (let number = 1; number <= NIGHTS; number++) {
      const history = () =>
        historyOf(split, { seed: { prompt: world.seedPrompt }, conditions: () => "same" });
      const { state } = await simulate(settings, seed, { night: { number, world, history } });
      counts.verdicts += Number(state.verdict !== undefined);
      hasStaged ||= isFitToStage(state);
    }
    counts["months that staged a result"] += Number(hasStaged);
  }
  return { [`${NIGHTS} nights`]: counts };
}
