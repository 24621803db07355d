import assert from "node:assert/strict";
import { partnersOf, safeHunks } from "../../../src/review/safeMixes";
import type { Target } from "../../../src/targets/target";
import { reviewedFile } from "../../support/reviewedFile";

const MIDDLE = "Sort it.\nBe kind.\nWe close at ten.";
const python = (text: string) => `P = """${text}"""\n`;

describe("no mix of hunks breaks the prompt:", () => {
  const moves: [name: string, line: string, first: string, removal: RegExp, insertion?: RegExp][] = [
    ["%s", "Parcel: %s", "", /in this order: %s/, /in this order: %s/],
    ["{}", "Parcel: {}", "", /in this order: \{\}/, /in this order: \{\}/],
    ["a name", "Parcel: {parcel}", "", /take \{parcel\} out/],
    ["a block's end", "{% endif %}", "{% if a %}\nx\n{% endif %}\n{% if b %}\n", /a block/, /a block/],
  ];
  for (const [name, line, first, removal, insertion] of moves)
    it(`half of a moved line with ${name} is refused, and both halves go together`, async () => {
      const texts = [`${first}${line}\n${MIDDLE}\nEnd.\nBye.`, `${first}${MIDDLE}\n${line}\nEnd.\nBye now.`];
      const editor = await reviewedFile(texts, { file: "a.py", name: "P" }, python(texts[0]));
      const [out, back] = editor.review.openHunks;
      assert.throws(() => editor.accept([out]), removal);
      if (insertion) assert.throws(() => editor.accept([back]), insertion);
      else assert.equal(editor.review.faultOf([back]), undefined);
      assert.deepEqual(partnersOf(editor.review, out, "both"), [back]);
      editor.accept([out, back]);
      assert.equal(editor.source, python(texts[1].replace(" now", "")));
    });

  it("Keep Both can't double a %s, and Accept All leaves out the half of a move whose other half conflicts", async () => {
    const texts = [`Parcel: %s\n${MIDDLE}\nEnd.\nBye.`, `${MIDDLE}\nThe parcel is %s\nEnd.\nBye now.`];
    const editor = await reviewedFile(texts, { file: "a.py", name: "P" }, python(texts[0]));
    editor.type(editor.source.replace("Parcel:", "Big parcel:"));
    const [conflict, back, other] = editor.review.openHunks;
    assert.ok(conflict.hunk.conflict);
    assert.throws(() => editor.accept([conflict, back], "both"), /in this order: %s/);
    assert.deepEqual(safeHunks(editor.review), [other]);
  });

  it("a placeholder that the user took out is not brought back", async () => {
    const editor = await reviewedFile([`Hi {a} of {b}.\n${MIDDLE}`, `Hi {a} from {b}.\n${MIDDLE}`]);
    editor.type(`Hi {a}.\n${MIDDLE}`);
    assert.throws(() => editor.accept(editor.review.openHunks, "proposal"), /bring in \{b\}/);
  });

  it("a schema stays JSON", async () => {
    const texts = [
      '{\n"a": {\n"x": 1,\n"y": 2,\n"z": 3\n}\n}',
      '{\n"b": {\n"a": {\n"x": 1,\n"y": 2,\n"z": 3\n}\n}\n}',
    ];
    const target: Target = { file: "s.json", outputSchema: true };
    const editor = await reviewedFile(texts, target);
    assert.throws(() => editor.accept(editor.review.openHunks.slice(0, 1)), /leave the schema invalid/);
  });

  it("a line that is frozen during the review is skipped, until it is unfrozen", async () => {
    const texts = [`Hello.\n${MIDDLE}\n`, `Hello there.\n${MIDDLE}\nBye.\n`];
    const editor = await reviewedFile(texts);
    editor.review.offer({ frozen: { prompt: ["Hello."] } });
    assert.equal(editor.review.preview.source, `${texts[0]}Bye.\n`);
    assert.throws(() => editor.accept(editor.review.openHunks), /frozen: Hello\./);
    editor.accept(safeHunks(editor.review));
    editor.review.offer({ frozen: {} });
    editor.accept(safeHunks(editor.review));
    assert.equal(editor.source, texts[1]);
  });

  it("a frozen line may be moved, but not only taken out", async () => {
    const texts = [`Hello.\n${MIDDLE}\n`, `${MIDDLE}\nHello.\n`];
    const editor = await reviewedFile(texts, { file: "p.txt", frozen: ["Hello."] });
    assert.throws(() => editor.accept(editor.review.openHunks.slice(0, 1)), /frozen/);
    editor.accept(safeHunks(editor.review));
    assert.equal(editor.source, texts[1]);
  });
});

describe("a file's review", () => {
  const TEXTS = [`Hello.\n${MIDDLE}`, `Hello "you".\n${MIDDLE}\n- Bye.`];
  const openIn = ({ review }: Awaited<ReturnType<typeof reviewedFile>>) =>
    review.openHunks.map(({ id }) => id);

  it("finds each hunk within a string on one line", async () => {
    const { review } = await reviewedFile(
      TEXTS,
      { file: "a.json", name: "p" },
      JSON.stringify({ p: TEXTS[0] }),
    );
    const { source, ranges } = review.preview;
    assert.deepEqual(
      [...ranges.values()].map(({ start }) => source.slice(start, start + 5)),
      ["Hello", "- Bye"],
    );
  });

  it("keeps its decisions while the file doesn't parse", async () => {
    const editor = await reviewedFile(TEXTS, { file: "a.json", name: "p" }, JSON.stringify({ p: TEXTS[0] }));
    editor.reject(editor.review.openHunks.slice(0, 1));
    const { source } = editor;
    editor.type(source.replace('"Hello', "Hello"));
    assert.ok(editor.review.trouble);
    editor.type(source.replace("kind", "nice"));
    assert.deepEqual(openIn(editor), [1]);
  });

  it("offers an accepted hunk again when the file is reverted, or undone to before the review", async () => {
    const editor = await reviewedFile(TEXTS, undefined, `${TEXTS[1]}\nMine.`);
    assert.deepEqual(openIn(editor), []);
    editor.history.follow(editor.review, `${TEXTS[0]}\nMine.`, "undo");
    assert.equal(openIn(editor).length, 2);
    editor.accept(editor.review.openHunks);
    editor.type(TEXTS[0]);
    assert.equal(editor.review.preview.source, TEXTS[1]);
  });

  it("undoes an accept after more typing than it keeps", async () => {
    const editor = await reviewedFile(TEXTS);
    editor.accept(editor.review.openHunks.slice(0, 1));
    editor.reject(editor.review.openHunks);
    for (let count = 0; count < 600; count++) editor.type(`a${editor.source}`);
    for (let count = 0; count < 600; count++) editor.travel("undo");
    const opened = [0, 1].map(() => (editor.travel("undo"), openIn(editor).length));
    assert.deepEqual([opened, editor.source], [[1, 2], TEXTS[0]]);
  });
});
