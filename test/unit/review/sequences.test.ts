import assert from "node:assert/strict";
import type { FileHunk } from "../../../src/review/fileReview";
import { fraction, seededRandom, type Random } from "../../../src/engine/random";
import { reviewedFile } from "../../support/reviewedFile";

const SEQUENCES = 10_000;
const ACTIONS = ["type", "type", "type", "accept", "accept", "all", "reject", "step", "undo", "undo", "redo"];

/** Every word is written once: `s` in the seed, `a` and `b` by the two candidates, and `u` by the user. */
const wordsOf = (text: string): string[] => text.match(/[sabu]\d+/gi) ?? [];
const only = (letter: string, text: string) =>
  wordsOf(text).filter((word) => word[0].toLowerCase() === letter);

function writer(random: Random) {
  let count = 0;
  const below = (most: number) => Math.floor(fraction(random) * most);
  const pick = <T>(all: readonly T[]) => all[below(all.length)];
  const word = (letter: string) => `${letter}${count++}x`;
  const sentence = (letter: string) =>
    [word(letter.toUpperCase()), ...Array.from({ length: 1 + below(3) }, () => word(letter))].join(" ") + ".";
  const gap = () => pick([" ", "\n", "\n", "\n\n", "\n  "]);
  /** A word or a sentence is added, replaced or removed. Returns what stays on each side, and what is put between. */
  const edit = (text: string, letter: string): [head: string, put: string, tail: string] => {
    const ofWord = below(2) === 0;
    const found = pick([...text.matchAll(ofWord ? /[a-z]\d+x/g : /[A-Z][^.]*\./g)]);
    if (!found) return [text, `\n${sentence(letter)}`, ""];
    const [head, tail] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
    const [fresh, between] = ofWord ? [word(letter), " "] : [sentence(letter), gap()];
    return pick<[string, string, string]>([
      [head + found[0], between + fresh, tail],
      [head, fresh + between, found[0] + tail],
      [head, fresh, tail],
      ofWord ? [head.trimEnd(), "", tail] : [head, "", tail.trimStart()],
    ]);
  };
  const seed = Array.from({ length: 3 + below(4) }, () => sentence("s") + gap()).join("");
  const candidate = (letter: string) =>
    Array.from({ length: 1 + below(5) }).reduce<string>((text) => edit(text, letter).join(""), seed);
  return { pick, edit, texts: [seed, candidate("a"), candidate("b")] };
}

describe("a review", () => {
  it(`loses and doubles no text in ${SEQUENCES} sequences of typing, decisions, steps, undo and redo`, async () => {
    const seen = {
      merged: 0,
      both: 0,
      proposal: 0,
      stepped: 0,
      "undone rejection": 0,
      "undone accept": 0,
      redone: 0,
    };
    for (let seed = 0; seed < SEQUENCES; seed++) {
      const { pick, edit, texts } = writer(seededRandom(seed));
      const editor = await reviewedFile(texts);
      const { review, history } = editor;
      const log = texts.map((text) => JSON.stringify(text));
      /** What the test itself expects undo and redo to bring back. */
      const snapshot = () => ({ source: editor.source, candidateId: editor.candidateId, open: openNow() });
      const openNow = () => review.openHunks.map(({ change, hunk }) => [change.added, hunk.conflict]);
      let [past, future]: ReturnType<typeof snapshot>[][] = [[], []];
      let [hasTyped, hasStepped] = [false, false];

      const accept = (hunks: FileHunk[], side: "both" | "proposal") => {
        const [before, open] = [editor.source, review.openHunks];
        const [conflict] = hunks.filter(({ hunk }) => hunk.conflict);
        const proposed = wordsOf(texts[Number(editor.candidateId[1])]);
        const removed = hunks.flatMap(({ change }) => wordsOf(change.removed.join(" ")));
        const given = conflict && side === "proposal" ? wordsOf(review.sidesOf(conflict).mine) : [];
        // Keep Both writes two wordings of a sentence, which share words. Nothing else may repeat one.
        if (conflict && side === "both")
          for (const word of wordsOf(review.sidesOf(conflict).mine)) inBoth.add(word);
        const shown = review.preview.source;
        editor.accept(hunks, side);
        const after = wordsOf(editor.source);

        for (const word of wordsOf(before).filter((one) => !after.includes(one)))
          assert.ok(
            given.includes(word) || (removed.includes(word) && !proposed.includes(word)),
            `${word} is lost`,
          );
        if (given.length === 0) assert.deepEqual(only("u", editor.source), only("u", before));
        for (const word of hunks.flatMap(({ change }) => wordsOf(change.added.join(" "))))
          assert.ok(
            after.includes(word) || removed.includes(word) || deleted.has(word),
            `${word} was not added`,
          );
        const twice = (words: string[]) => words.filter((word, at) => words.indexOf(word) !== at);
        assert.deepEqual(twice(only("u", editor.source)), []);
        assert.deepEqual(
          twice(after).filter((word) => !inBoth.has(word)),
          [],
        );
        assert.doesNotMatch(editor.source, /x\.?[A-Za-z]/, "words run together");
        assert.ok(
          !review.openHunks.some(({ key }) => hunks.some((hunk) => hunk.key === key)),
          "it is still open",
        );
        if (hunks.length === open.length && (!conflict || side === "proposal"))
          assert.equal(editor.source, shown);
        if (conflict) seen[side]++;
        else if (only("u", before).length > 0) seen.merged++;
      };
      const [inBoth, deleted] = [new Set<string>(), new Set<string>()];

      try {
        for (let steps = 0; steps < 12; steps++) {
          const [action, before, hunk] = [pick(ACTIONS), snapshot(), pick(review.openHunks)];
          log.push(`${action} ${hunk?.id} on ${JSON.stringify(editor.source)}`);
          if (action === "step") {
            editor.step(editor.candidateId === "c1" ? "c2" : "c1");
            if (!hasTyped)
              assert.ok(!review.openHunks.some((one) => one.hunk.conflict), "a conflict with no edit");
            if (review.bases.prompt !== texts[0]) seen.stepped++;
            hasStepped = true;
          } else if (action === "undo" || action === "redo") {
            const [from, to] = action === "undo" ? [past, future] : [future, past];
            const [expected, kind] = [from.pop(), history.toUndo?.kind];
            if (!expected) continue;
            to.push(before);
            editor.travel(action);
            assert.equal(editor.source, expected.source);
            if (!hasStepped) assert.deepEqual(openNow(), expected.open);
            if (action === "redo") seen.redone++;
            else if (kind === "rejection" || kind === "accept") seen[`undone ${kind}`]++;
          } else {
            if (action === "type") {
              const [head, put, tail] = edit(editor.source, "u");
              editor.type(head + put.slice(0, 2) + tail, head + put + tail);
              for (const word of wordsOf(before.source))
                if (!editor.source.includes(`${word}x`)) deleted.add(word);
              hasTyped = true;
            } else if (!hunk || (action === "all" && review.cleanHunks.length === 0)) continue;
            else if (action === "reject") editor.reject([hunk]);
            else if (action === "all") accept(review.cleanHunks, "both");
            else accept([hunk], pick(["both", "proposal"] as const));
            [past, future] = [[...past, before], []];
          }
          assert.equal(review.texts.prompt, editor.source);
        }
        while (past.pop()) editor.travel("undo");
        editor.step("c1");
        assert.deepEqual([editor.source, review.preview.source], texts.slice(0, 2));
      } catch (error) {
        const story = [`Seed ${seed}`, ...log, `ends as ${JSON.stringify(editor.source)}`].join("\n");
        throw Object.assign(error as Error, { message: `${(error as Error).message}\n${story}` });
      }
    }
    for (const [what, count] of Object.entries(seen))
      assert.ok(count > SEQUENCES / 20, `${what}: only ${count}`);
  });
});
