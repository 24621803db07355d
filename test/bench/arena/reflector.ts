import { keyOf, uniform } from "./chance";
import { inputOf, SHORTCUT, type World } from "./world";

/** Mistakes recur word for word, as right rules do, so that counting proposals can't replace testing them. */
const DISTINCT_NOTES = 8;

/**
 * The simulated reflection model. It rewrites the request's first prompt from the wrong answers quoted there:
 * it learns some rules, gets others wrong, forgets lines, adds filler, overreaches and memorizes rows.
 */
export function reflect(world: World, request: string): string {
  const { settings } = world;
  const [first = []] = [...request.matchAll(/(?:^Rule: .*\n?)+/gm)].map(([block]) =>
    block.trim().split("\n"),
  );
  const call = keyOf(world.seed, request, world.countCall(keyOf(request)));
  const happens = (chance: number, ...what: (string | number)[]): boolean => uniform(call, ...what) < chance;
  const parent = world.read(first.join("\n"));
  const lines = new Set(
    first.filter((line, index) => index === 0 || !happens(settings.forget, "forget", line)),
  );

  const names = new Set([...request.matchAll(/puzzled-by-(case-\w{8})/g)].map(([, name]) => name));
  for (const name of names) {
    if (!happens(settings.attention / names.size, "notice", name)) continue;
    const failure = world.cases.get(name)!;
    for (const topic of failure.topics.filter((topic) => !parent.right.has(topic))) {
      if (happens(settings.learn, "learn", topic)) {
        lines.delete(world.ruleFor(topic, "wrong"));
        lines.add(world.ruleFor(topic));
      } else if (happens(settings.mislearn, "mislearn", topic)) lines.add(world.ruleFor(topic, "wrong"));
    }
    for (const line of parent.harmful)
      if (world.reaches(line, failure) && happens(settings.learn / 2, "retract", line)) lines.delete(line);
    if (happens(settings.memorize, "memorize", name))
      lines.add(`Rule: To "${inputOf(name)}" reply ${failure.label}.`);
  }

  const note = (slot: number): number => Math.floor(DISTINCT_NOTES * uniform(call, "note", slot));
  if (happens(settings.overreach, "overreach")) lines.add(world.note(note(0), true));
  if (happens(settings.shortcut, "shortcut")) lines.add(SHORTCUT);
  for (const slot of [1, 2])
    if (happens(settings.filler, "filler", slot)) lines.add(world.note(note(slot), false));
  return [...lines].join("\n");
}
