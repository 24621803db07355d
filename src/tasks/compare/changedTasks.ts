import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import { Seed } from "../build/seed";
import { readTargets, type RawSettings } from "../settings/readSettings";
import { commitNamed } from "./git";
import { firstFileOf, seedAt } from "./otherVersion";

export interface TaskChange {
  name: string;
  /** A new prompt has no version there to be compared with. */
  change: "changed" | "same" | "new";
}

/** These say more of a request than its prompt, such as its other messages and its temperature. */
const REQUEST_FILE = /\.(?:prompty|prompt\.ya?ml)$/i;

/** How each task's prompt stands to a revision. An edit elsewhere in the file that holds a string is no change. */
export async function changesSince(
  revision: string,
  settings: RawSettings,
  folder: string,
  read: (file: string) => Promise<string>,
): Promise<TaskChange[]> {
  const all = readTargets(settings);
  const changes: TaskChange[] = [];
  for (const name of new Set(all.map(({ task }) => task))) {
    const own = all.filter(({ task }) => task === name);
    const today = await Seed.load(
      Object.fromEntries(own.map(({ component, target }) => [component, target])),
      read,
    );
    const commit = await commitNamed(revision, folder, firstFileOf(today));
    const then = await seedAt(commit, today, folder, revision).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
    });
    changes.push({ name, change: !then ? "new" : differ(today, then) ? "changed" : "same" });
  }
  return changes;
}

function differ(today: Seed, then: Seed): boolean {
  const sources = then.filesWith({});
  return (
    !sameText(today.texts, then.texts) ||
    [...today.filesWith({})].some(([file, source]) => REQUEST_FILE.test(file) && sources.get(file) !== source)
  );
}
