import assert from "node:assert/strict";
import fc from "fast-check";
import { Review, type OpenHunk } from "../../../src/review/review";
import { holdsOfMany } from "../../support/properties";

const RUNS = { seed: 1, numRuns: 300 };

/** A text of one line for each word. */
const lines = (words: string) => `${words.replaceAll(" ", "\n")}\n`;
const openIn = (review: Review) => review.openHunks.map(({ id, conflict }) => `${id}${conflict ? "!" : ""}`);

function accept(review: Review, hunks: OpenHunk[]): string {
  const text = review.textWith(hunks);
  review.follow(text);
  return text;
}

describe("Review", () => {
  // "1!" is the second hunk, open as a conflict.
  const cases: [name: string, base: string, proposed: string, live: string, open: string, preview: string][] =
    [
      ["no edits", "A B C", "A2 B C D", "A B C", "0 1", "A2 B C D"],
      ["lines added around", "A B C", "A B2 C", "x A B y C", "0", "x A B2 y C"],
      ["an edit between hunks", "A B C", "A2 B C2", "A x C", "0 1", "A2 x C2"],
      ["a hunk already in the file", "A B C", "A2 B C D", "A2 B C", "1", "A2 B C D"],
      ["an edit on a hunk", "A B C", "A2 B C D", "x B C", "0! 1", "x B C D"],
      ["a line typed inside a hunk", "A B C", "D C", "A x B C", "0!", "A x B C"],
      ["every line of a hunk rewritten", "A B C", "D C", "x y C", "0!", "x y C"],
      ["every line of a hunk removed", "A B C", "D C", "C", "0!", "C"],
      ["a removal", "A B C", "A C", "A B C x", "0", "A C x"],
    ];
  for (const [name, base, proposed, live, open, preview] of cases) {
    it(`lays a candidate over ${name}`, () => {
      const review = new Review(lines(base), lines(proposed), lines(live));
      assert.deepEqual(
        [openIn(review).join(" "), review.textWith(review.cleanHunks)],
        [open, lines(preview)],
      );
    });
  }

  it("keeps a conflict open when the clean hunk is accepted", () => {
    const review = new Review("A\nB\nC\n", "A2\nB\nC\nD\n", "A\nB\nC\n");
    review.follow("mine\nB\nC\n");
    assert.equal(accept(review, review.cleanHunks), "mine\nB\nC\nD\n");
    assert.deepEqual(openIn(review), ["0!"]);
  });

  it("keeps both sides of an accepted conflict, and undo reopens it", () => {
    const review = new Review(lines("A B"), lines("A2 B"), lines("mine B"));
    assert.equal(accept(review, review.openHunks), lines("mine A2 B"));
    assert.deepEqual(openIn(review), []);
    review.follow(lines("mine B"));
    assert.deepEqual(openIn(review), ["0!"]);
  });

  for (const [proposed, edited] of [
    ["A2 B", "mine B"],
    ["A2 A3 B", "mine too B"],
    ["A B C", "A B mine"],
  ]) {
    it(`does not offer ${proposed} again when it is accepted and then edited into ${edited}`, () => {
      const review = new Review(lines("A B"), lines(proposed), lines("A B"));
      accept(review, review.openHunks);
      review.follow(lines(edited));
      assert.deepEqual(openIn(review), []);
    });
  }

  it("takes a rejected hunk out of the preview for good", () => {
    const review = new Review(lines("A B C"), lines("A x y B C2"), lines("A B C"));
    const [first, second] = review.openHunks;
    assert.equal(review.lineInPreview(second), 4);
    review.dismiss([first]);
    assert.equal(review.lineInPreview(second), 2);
    review.follow(lines("A B C z"));
    assert.equal(review.textWith(review.cleanHunks), lines("A B C2 z"));
  });

  // Few kinds of line, so that texts repeat themselves as blank lines and fences do.
  const text = fc
    .array(fc.constantFrom("a", "b", "c", "d", ""), { maxLength: 10 })
    .map((all) => all.join("\n"));
  const picks = fc.infiniteStream(fc.nat());

  it("gives the candidate when all hunks are accepted, and undo reopens them", () => {
    const property = fc.property(text, text, (base, proposed) => {
      const review = new Review(base, proposed, base);
      const open = review.openHunks;
      assert.equal(accept(review, review.cleanHunks), proposed);
      assert.deepEqual(review.openHunks, []);
      review.follow(base);
      assert.deepEqual(review.openHunks, open);
    });
    fc.assert(property, RUNS);
  });

  it("gives the candidate hunk by hunk in any order, and each undo reopens its hunk", () => {
    const property = fc.property(text, text, picks, (base, proposed, picks) => {
      const review = new Review(base, proposed, base);
      const history: [string, OpenHunk[]][] = [];
      let live = base;
      for (let open = review.openHunks; open.length > 0; open = review.openHunks) {
        history.unshift([live, open]);
        const picked = open[picks.next().value % open.length];
        live = accept(review, [picked]);
        assert.deepEqual(
          openIn(review),
          open.filter((hunk) => hunk !== picked).map(({ id }) => `${id}`),
        );
      }
      assert.equal(live, proposed);
      for (const [earlier, open] of history) {
        review.follow(earlier);
        assert.deepEqual(review.openHunks, open);
      }
    });
    fc.assert(property, RUNS);
  });

  it("never loses a line that the user typed, and undo restores what was open", () => {
    const step = fc.tuple(fc.constantFrom("type", "retype", "delete", "accept", "accept all"), fc.nat());
    const histories = fc.tuple(text, text, fc.array(step, { minLength: 4 }));
    const keepsTyping = ([base, proposed, steps]: [string, string, [string, number][]]) => {
      const review = new Review(base, proposed, base);
      const typedIn = (text: string) => text.match(/^mine \d+$/gm) ?? [];
      let [live, acceptedBesideTyping] = [base, false];
      for (const [index, [action, pick]] of steps.entries()) {
        if (action.startsWith("accept")) {
          const [before, open] = [live, review.openHunks];
          const hunks = action === "accept" ? open.slice(pick % open.length).slice(0, 1) : review.cleanHunks;
          live = accept(review, hunks);
          assert.deepEqual(typedIn(live), typedIn(before));
          acceptedBesideTyping ||= live !== before && typedIn(before).length > 0;
          review.follow(before);
          assert.deepEqual(review.openHunks, open);
        } else {
          const all = live.split("\n");
          const typed = action === "delete" ? [] : [`mine ${index}`];
          live = all.toSpliced(pick % all.length, action === "type" ? 0 : 1, ...typed).join("\n");
        }
        review.follow(live);
        assert.deepEqual(typedIn(review.textWith(review.cleanHunks)), typedIn(live));
      }
      return acceptedBesideTyping;
    };
    return holdsOfMany(histories, keepsTyping, { share: 0.25, ...RUNS });
  });
});
