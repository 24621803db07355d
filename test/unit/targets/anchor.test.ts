import assert from "node:assert/strict";
import fc from "fast-check";
import { anchorAt, followedAnchor, locate, type Anchor } from "../../../src/targets/anchor";

const RUNS = { seed: 1, numRuns: 300 };
const OPENING = "You are a careful clerk at the parcel depot.";
const CLOSING = "Answer with one word and nothing else at all.";
const PROMPT = `${OPENING}\nSort each parcel.\n${CLOSING}`;

function anchorOf(before: string, prompt: string, after: string): Anchor {
  return anchorAt(before + prompt + after, { start: before.length, end: before.length + prompt.length });
}

function foundIn(text: string, anchor: Anchor): string {
  const span = locate(text, anchor);
  return typeof span === "string" ? span : text.slice(span.start, span.end);
}

describe("anchors", () => {
  const [before, after] = ['import os\n\nSORT = """', '"""\n\nprint(SORT)\n'];
  const file = before + PROMPT + after;
  const edits: [name: string, edited: string, found: string][] = [
    ["lines are added above and below", `# Depot\n${file}exit()\n`, PROMPT],
    ["a formatter changes the quotes", file.replaceAll('"', "'"), PROMPT],
    ["the middle is edited", file.replace("each", "every"), PROMPT.replace("each", "every")],
    ["words are typed at both edges", `${before}Hi. ${PROMPT} Bye.${after}`, `Hi. ${PROMPT} Bye.`],
    ["the prompt is rewritten", `${before}Guess.${after}`, "Guess."],
    ["the prompt is moved", `${PROMPT}\n${before}${after}`, PROMPT],
    ["a copy is made elsewhere", `OLD = '${PROMPT}'\n${file}`, PROMPT],
    ["the whole file is copied", file + file, "ambiguous"],
    ["everything is replaced", "Something else.\n", "lost"],
  ];
  for (const [name, edited, found] of edits) {
    it(`when ${name}`, () => assert.equal(foundIn(edited, anchorOf(before, PROMPT, after)), found));
  }

  it("leaves out whole lines added beside a prompt that filled its file", () => {
    assert.equal(foundIn(`# Title\n${PROMPT}\nFooter`, anchorOf("", PROMPT, "")), PROMPT);
  });

  describe("beside a prompt that opens and closes with the same words", () => {
    const sibling = `WEIGH = """${PROMPT.replace("Sort", "Weigh")}"""\n`;
    const places = { above: [sibling + before, after], below: [before, after + sibling] };
    for (const [place, [above, below]] of Object.entries(places)) {
      for (const word of ["careful", "nothing"]) {
        it(`stays on its own when the other is ${place} and "${word}" is edited`, () => {
          const edited = PROMPT.replace(word, "new");
          assert.equal(foundIn(above + edited + below, anchorOf(above, PROMPT, below)), edited);
        });
      }
    }

    it("refuses to choose between its own place, rewritten, and the other", () => {
      const anchor = anchorOf(sibling + before, PROMPT, after);
      assert.equal(foundIn(`${sibling}${before}Guess.${after}`, anchor), "ambiguous");
    });
  });

  it("finds any span again, however much the text repeats itself", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "\n", "🙂", "ab".repeat(20)), maxLength: 8 });
    const property = fc.property(text, text, text, (before, prompt, after) => {
      const span = { start: before.length, end: before.length + prompt.length };
      assert.deepEqual(locate(before + prompt + after, anchorOf(before, prompt, after)), span);
    });
    fc.assert(property, RUNS);
  });

  const linesOf = (label: string, minLength = 0) =>
    fc
      .uniqueArray(fc.nat(9), { minLength, maxLength: 5 })
      .map((numbers) =>
        numbers.map((number) => `${label} ${number} ${"and so on ".repeat(number % 4)}${label} ${number}\n`),
      );
  const textOf = (label: string, minLength = 0) => linesOf(label, minLength).map((lines) => lines.join(""));
  const parts = [textOf("above"), textOf("prompt", 1), textOf("below")] as const;

  it("finds the prompt again after lines outside it are added, removed and reordered", () => {
    const property = fc.property(...parts, textOf("above"), textOf("below"), (a, prompt, b, newA, newB) => {
      assert.equal(foundIn(newA + prompt + newB, anchorOf(a, prompt, b)), prompt);
    });
    fc.assert(property, RUNS);
  });

  it("follows any accepted edit", () => {
    const property = fc.property(...parts, textOf("prompt"), (a, prompt, b, candidate) => {
      const followed = followedAnchor(anchorOf(a, prompt, b), a + prompt + b, a + candidate + b);
      assert.equal(foundIn(a + candidate + b, followed), candidate);
    });
    fc.assert(property, RUNS);
  });

  for (const candidate of [`${PROMPT}\nBe brief.`, `Hello.\n${PROMPT}`, OPENING, "Guess."]) {
    it(`is right both after accepting ${JSON.stringify(candidate).slice(-20)} and after undoing it`, () => {
      const accepted = before + candidate + after;
      const followed = followedAnchor(anchorOf(before, PROMPT, after), file, accepted);
      assert.deepEqual([foundIn(accepted, followed), foundIn(file, followed)], [candidate, PROMPT]);
    });
  }
});
