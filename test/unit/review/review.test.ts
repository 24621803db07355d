import assert from "node:assert/strict";
import fc from "fast-check";
import { rangesOf } from "../../../src/review/hunks";
import { reopen } from "../../../src/review/reopen";
import { Review } from "../../../src/review/review";

/** "1!" is the second hunk, open as a conflict. */
const openIn = (review: Review) =>
  review.openHunks.map(({ id, conflict }) => `${id}${conflict ? "!" : ""}`).join(" ");
const untouched = (base: string, proposed: string) => Review.of(base, proposed, base);
const all = (review: Review, side: "both" | "proposal" = "proposal") => review.accept(review.openHunks, side);
/** One character at a time, as an editor reports it. */
const typed = (review: Review, after: string, text: string) => {
  const at = review.live.indexOf(after) + after.length;
  const [head, tail] = [review.live.slice(0, at), review.live.slice(at)];
  return [...text].reduce((one, _, count) => one.follow(head + text.slice(0, count + 1) + tail), review);
};

describe("a proposal's hunks", () => {
  const KEPT = "The depot opens at six in the morning.";
  const cases: [name: string, base: string, proposed: string, added: string[]][] = [
    [
      "are sentences of a long line",
      `Sort each parcel. ${KEPT} Answer air or road.`,
      `Sort each small parcel. ${KEPT} Answer air, sea or road.`,
      ["Sort each small parcel.", "Answer air, sea or road."],
    ],
    [
      "join changed lines that follow each other",
      `${KEPT}\n- Weigh the box\n- Read the label\n`,
      `${KEPT}\n- Weigh the box twice\n- Read the whole label\n- Ask\n`,
      ["- Weigh the box twice\n- Read the whole label\n- Ask"],
    ],
    [
      "end with a paragraph",
      "Sort each parcel.\n\nAnswer air or road.\n",
      "Sort each small parcel.\n\nNever guess.\n\nAnswer air, sea or road.\n",
      ["Sort each small parcel.", "Never guess.", "Answer air, sea or road."],
    ],
    [
      "keep a new section whole",
      `${KEPT}\n`,
      `${KEPT}\n\n## Example\n\n\`\`\`\nlamp\n\nair\n\`\`\`\n`,
      ["## Example\n\n```\nlamp\n\nair\n```"],
    ],
    [
      "keep a wrapped sentence whole",
      "Sort each parcel that\ncomes to the depot by\nits weight and size.",
      "Sort every parcel that\ncomes to the depot by\nits weight and shape.",
      ["Sort every parcel that\ncomes to the depot by\nits weight and shape."],
    ],
    [
      "are sentences in a script without spaces",
      "请分拣包裹。仓库六点开门。回答空运或陆运。",
      "请分拣每个包裹。仓库六点开门。只回答空运或陆运。",
      ["请分拣每个包裹。", "只回答空运或陆运。"],
    ],
    [
      "are one for a rewrite, whatever lines it happens to keep",
      "You sort mail for a depot.\n\n---\n\nReply with one word only.\n",
      "# Role\nDecide how goods travel.\n\n---\n\nUrgent things fly. Others drive.\n",
      ["# Role\nDecide how goods travel.\n\n---\n\nUrgent things fly. Others drive."],
    ],
  ];
  for (const [name, base, proposed, added] of cases)
    it(name, () => {
      const ranges = untouched(base, proposed).openHunks.map(({ pieces }) => rangesOf(pieces)[1]);
      assert.deepEqual(
        ranges.map(({ start, end }) => proposed.slice(start, end).trim()),
        added,
      );
    });

  it("give the proposal in any order, in texts that repeat themselves", () => {
    const parts = ["Go on.", "Go on now.", "b", "```", "- c d", "😀", "。", " ", "\n", "\n", "\n\n", "\n  "];
    const text = fc.array(fc.constantFrom(...parts), { maxLength: 14 }).map((some) => some.join(""));
    const property = fc.property(text, text, fc.infiniteStream(fc.nat()), (base, proposed, picks) => {
      let review = untouched(base, proposed);
      assert.equal(all(review).live, proposed);
      for (let open = review.openHunks; open.length > 0; open = review.openHunks) {
        review = review.accept([open[picks.next().value % open.length]], "both");
        assert.equal(review.openHunks.length, open.length - 1);
      }
      assert.equal(review.live, proposed);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("typing during a review", () => {
  const BASE = "Sort each parcel. The depot opens at six. Answer air or road.\nBe kind.\n";
  const PROPOSED =
    "Sort each parcel. The depot opens at six. Answer air, sea or road.\nBe kind.\nNever guess.\n";
  const merges: [name: string, after: string, text: string, result: [string, string]][] = [
    ["in another sentence of the paragraph", "Sort each", " small", ["each", "each small"]],
    ["in the same sentence", "six. Answer", " only", ["Answer", "Answer only"]],
    ["at the start of the changed sentence", "six. ", "Then: ", ["Answer", "Then: Answer"]],
    ["after the changed sentence", "road.", " Be quick.", ["road.", "road. Be quick."]],
    ["as a line where the proposal adds one", "kind.\n", "Sign it.\n", ["kind.\n", "kind.\nSign it.\n"]],
    ["as an unfinished line there", "kind.\n", "Sign it", ["guess.\n", "guess.\nSign it"]],
    [
      "as a line that starts like the changed one",
      "six. ",
      "Answer fast.\n",
      ["Answer", "Answer fast.\nAnswer"],
    ],
  ];
  for (const [name, after, text, [old, next]] of merges)
    it(`merges ${name}`, () => {
      const review = typed(untouched(BASE, PROPOSED), after, text);
      assert.deepEqual([openIn(review), all(review).live], ["0 1", PROPOSED.replace(old, next)]);
    });

  it("conflicts in the same words, and either side or both can be taken without doubling the paragraph", () => {
    const review = typed(untouched(BASE, PROPOSED), "Answer air", ", rail");
    assert.equal(openIn(review), "0! 1");
    assert.deepEqual(review.sidesOf(review.openHunks[0]), {
      mine: "Answer air, rail or road.",
      proposal: "Answer air, sea or road.",
      hasBoth: true,
    });
    assert.equal(all(review, "proposal").live, PROPOSED);
    assert.equal(all(review, "both").live, PROPOSED.replace("Answer", "Answer air, rail or road. Answer"));
  });

  it("inside a three-line hunk is settled once", () => {
    const around = (lines: string) => `The depot opens at six every day.\n${lines}\nAnswer air or road.\n`;
    const review = typed(untouched(around("One\nTwo\nThree"), around("Four\nFive\nSix")), "One\n", "Mine\n");
    assert.equal(openIn(review), "0!");
    const settled = all(review, "both");
    assert.deepEqual([openIn(settled), settled.live], ["", around("One\nMine\nTwo\nThree\nFour\nFive\nSix")]);
    assert.equal(openIn(typed(settled, "Five", " and more")), "");
  });

  it("that removes a passage gets back only the proposed sentence", () => {
    const review = untouched("A one.\nB two here.\nC three.\nD.\n", "A one.\nB two there.\nC three.\nD.\n");
    const cut = review.follow("D.\n");
    assert.deepEqual([openIn(cut), all(cut).live], ["0!", "B two there.\nD.\n"]);
    assert.equal(openIn(cut.follow("D.\nE.\n").follow(`${review.live}E.\n`)), "0");
  });

  it("of the proposal's own words settles its hunk, and of nearly those is no second copy", () => {
    const review = untouched("Be kind.\n", "Be kind.\nUrgent parcels go by air.\n");
    assert.equal(openIn(typed(review, "kind.\n", "Urgent parcels go by air.\n")), "");
    assert.equal(openIn(typed(review, "kind.\n", "Urgent parcels go by air today.\n")), "0!");
    assert.equal(openIn(typed(review, "kind.\n", "Heavy parcels go by road.\n")), "0");
  });

  it("that moves a line which the proposal moves too leaves one of it", () => {
    const review = untouched("A one.\nB.\nC.\nD.\nE.\n", "B.\nC.\nD.\nE.\nA one.\n");
    assert.equal(all(review.follow("B.\nC.\nA one.\nD.\nE.\n")).live, "B.\nC.\nA one.\nD.\nE.\n");
  });

  it("over an accepted hunk doesn't bring it back", () =>
    assert.equal(
      openIn(all(untouched(BASE, PROPOSED)).follow(BASE.replace("Answer air or road", "Mine"))),
      "",
    ));
});

describe("an accepted hunk is no edit of the user's", () => {
  const SEED =
    "Sort each parcel.\nThe depot opens at six.\nBe kind.\nWe close at ten.\nAnswer air or road.\n";
  const ONE = SEED.replace("each", "every").replace("Be kind.\n", "").replace("air", "sea");
  const TWO = SEED.replace("each", "one").replace("kind", "very kind");
  const run = { seed: SEED, candidates: [SEED, ONE, TWO] };
  const start = typed(untouched(SEED, ONE), "at ten", " sharp");
  const accepted = start.accept(start.openHunks.slice(0, 2), "both");
  const WITH_TWO = TWO.replace("ten", "ten sharp");

  it("under the next candidate", () => {
    const next = accepted.against(TWO);
    assert.deepEqual([openIn(next), all(next).live], ["0 1", WITH_TWO]);
  });

  it("in a later review, which has the record of the earlier", () => {
    const next = reopen(run, TWO, accepted.live, accepted.base);
    assert.deepEqual([openIn(next), all(next).live], ["0 1", WITH_TWO]);
  });

  it("with no record, where the file holds a candidate and a line more", () => {
    const next = reopen(run, TWO, `${ONE}Mine.\n`);
    assert.deepEqual([openIn(next), all(next).live], ["0 1 2", `${TWO}Mine.\n`]);
  });

  it("but it is offered again once the file has lost it", () =>
    assert.equal(all(reopen(run, ONE, `${SEED}Mine.\n`, ONE)).live, `${ONE}Mine.\n`));

  it("and a line that the user removed stays out, though some candidate removed it too", () =>
    assert.doesNotMatch(
      all(reopen(run, SEED.replace("six", "nine"), SEED.replace("Be kind.\n", ""))).live,
      /kind/,
    ));
});
