import { randomBytes } from "node:crypto";
import { hashOf } from "../hash";
import type { Components } from "../record/events";
import { isOpenForBudget, isShown, type VerdictHistory } from "../record/verdict";
import { lapsedUpTo } from "./keptReplies";
import type { RowKeys } from "./rowKeys";
import type { SplitFolder, Try } from "./splitFolder";

export interface Tested {
  seed: Components;
  /** The sealed rows. Where there are none, tries are counted by the name that they are saved under. */
  sealed?: RowKeys;
  /** All else that a verdict depends on. Undefined where that is not known, so that none is reused. */
  conditions: () => string | undefined;
  /** Names the run and how far it has come. A try that was counted there, and cut off before its first call, is not counted twice. */
  occasion?: () => string | undefined;
}

/** A try names this many of its rows at most. Keys are hashes, so the first are a fair sample. */
const MOST_KEYS = 200;

export function historyOf(
  folder: SplitFolder,
  { seed, sealed, conditions, occasion }: Tested,
): VerdictHistory {
  const own = textHashOf(seed);
  const keys = [...new Set(sealed?.own)].sort();
  const onTheseRows = (): Try[] =>
    folder
      .read()
      .flatMap(({ tries = [], isOwn }) =>
        tries.filter((one) => (sealed ? usedMostOf(sealed, one, isOwn) : isOwn && one.of === 0)),
      )
      .sort((one, other) => one.after - other.after);
  const keyOf = (sides: Components[]): string | undefined => {
    const known = conditions();
    return known && hashOf(JSON.stringify([known, ...sides]));
  };
  return {
    count: countAgainst(own, onTheseRows()),
    uses: () => onTheseRows().length,
    earlier: (...sides) => {
      const key = keyOf(sides);
      if (key === undefined) return undefined;
      const lapsed = lapsedUpTo(folder.workspace);
      const given = folder
        .read()
        .flatMap(({ verdicts, judgedAt = 0 }) => (judgedAt > lapsed ? (verdicts?.[key] ?? []) : []));
      // Two branches may each have tested it, and the luckier must not be the one that stands.
      const final = given.filter((one) => !isOpenForBudget(one));
      const [widest] = given.toSorted((one, other) => other.rows - one.rows);
      return final.find((one) => !isShown(one)) ?? final[0] ?? widest;
    },
    begin: (finalist) => {
      const [earlier, place] = [onTheseRows(), occasion?.()];
      const begun = {
        id: place === undefined ? randomBytes(8).toString("hex") : hashOf(place + textHashOf(finalist)),
        after: (earlier.at(-1)?.after ?? -1) + 1,
        seed: own,
        finalist: textHashOf(finalist),
        columns: [...(sealed?.sent ?? [])],
        keys: keys.slice(0, MOST_KEYS),
        of: keys.length,
      };
      if (!earlier.some(({ id }) => id === begun.id)) folder.add({ tries: [begun] });
      // Read afresh, since another run may have begun one meanwhile.
      return countAgainst(own, onTheseRows());
    },
    record: (one, other, verdict) => {
      const key = keyOf([one, other]);
      if (key !== undefined) folder.add({ verdicts: { [key]: verdict }, judgedAt: Date.now() });
    },
  };
}

/** A few new rows don't make the old ones fresh: a try counts while half of today's rows were sealed for it. */
function usedMostOf(sealed: RowKeys, { columns, keys, of }: Try, isOwn: boolean): boolean {
  const used = sealed.among(new Set(keys), columns, isOwn).filter(({ length }) => length > 0).length;
  return used > 0 && 2 * used * (of / keys.length) >= sealed.own.length;
}

/** The tries since a tested text was last taken up as a seed. Any other edit of the seed starts nothing anew. */
function countAgainst(seed: string, tries: readonly Try[]): number {
  const [seeds, finalists] = [new Set<string>(), new Set<string | undefined>()];
  const isTakenUp = (text: string): boolean => finalists.has(text) && !seeds.has(text);
  let count = 0;
  for (const one of tries) {
    count = isTakenUp(one.seed) ? 1 : count + 1;
    seeds.add(one.seed);
    finalists.add(one.finalist);
  }
  // What another task took up is no fresh start for this one.
  return isTakenUp(seed) ? 0 : Math.max(count, tries.filter((one) => one.seed === seed).length);
}

function textHashOf(components: Components): string {
  return hashOf(Object.values(components).join("\n\n").trim());
}
