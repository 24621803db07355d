import { SplitFile } from "../../src/runs/splitFile";
import { isFitToStage } from "../../src/runs/staging";
import { temporaryFolder } from "../support/editor/folders";
import { simulate } from "./arena/simulate";
import type { ArenaOptions } from "./arena/tables";
import { World } from "./arena/world";
import { WORLDS } from "./arena/worlds";

const NIGHTS = 30;

/** Months of nightly runs on a prompt that can't be improved, with a real split file counting the tries. */
export async function nights({ runs: months, firstSeed }: ArenaOptions) {
  const settings = { ...WORLDS["only-luck-hard"], budget: 400 };
  const counts = { months, verdicts: 0, "months that staged a result": 0 };
  for (let seed = firstSeed; seed < firstSeed + months; seed++) {
    const [world, split] = [new World(settings, seed), SplitFile.of(temporaryFolder(), "rows.csv")];
    let hasStaged = false;
    for (let number = 1; number <= NIGHTS; number++) {
      const history = (sealed: { id: string }[]) => {
        const units = sealed.map(({ id }) => id);
        if (number === 1) split.update((saved) => ({ ...saved, sealed: units }));
        return split.historyOf(world.seedPrompt, units, [], {});
      };
      const { state } = await simulate(settings, seed, { night: { number, world, history } });
      counts.verdicts += Number(state.verdict !== undefined);
      hasStaged ||= isFitToStage(state);
    }
    counts["months that staged a result"] += Number(hasStaged);
  }
  return { [`${NIGHTS} nights`]: counts };
}
