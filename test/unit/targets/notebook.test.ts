import assert from "node:assert/strict";
import fc from "fast-check";
import { promptAt } from "../../../src/targets/promptAt";
import { TargetFile } from "../../../src/targets/targetFile";
import { candidatesFor, KINDS, stringIn } from "../../support/literals";
import { notebookOf } from "../../support/notebook";

const around = (cell: string) =>
  notebookOf(['# Notes\nP = "no"', "%pip install a\n!ls 'é📦", cell, "def f(:"]);

describe("in a notebook,", () => {
  for (const literal of KINDS.py.literals)
    it(`${JSON.stringify(literal)} is written as in a Python file, and all else stays`, async () => {
      const cell = `x = 1\nP = ${literal}`;
      const [plain, inCell] = [await stringIn("a.py#P", cell), await stringIn("n.ipynb#P", around(cell))];
      assert.equal(inCell.text, plain.text);
      const same = (text: string) => assert.equal(inCell.write(text), around(plain.write(text)));
      fc.assert(fc.property(candidatesFor(plain), same), { seed: 1, numRuns: 15 });
    });

  it("a cell's source may be one string", async () => {
    const of = (source: string) => JSON.stringify({ cells: [{ cell_type: "code", source }] });
    assert.equal((await stringIn("n.ipynb#P", of('P = """a"""'))).write("a\nb"), of('P = """a\nb"""'));
  });

  it("a line of a string is no magic, and a later cell shows what fills it", async () => {
    const string = await stringIn("n.ipynb#P", notebookOf(['!ls\nP = """A\n!important\n"""', "P.format()"]));
    assert.deepEqual([string.text, string.marks], ["A\n!important\n", "braces"]);
  });

  it("a click on a name or a call takes its string", async () => {
    const source = around('P = "Sort each parcel."\nask(\n  "Send it by air."\n)');
    const reader = await TargetFile.open("n.ipynb");
    const textAt = (words: string) => {
      const at = source.indexOf(words);
      return reader.placeOf(promptAt(reader, source, { start: at, end: at }).sure!, source).text;
    };
    assert.deepEqual([textAt('P = \\"Sort'), textAt("ask(")], ["Sort each parcel.", "Send it by air."]);
  });

  it("another language is refused by name", () =>
    assert.rejects(stringIn("n.ipynb#P", notebookOf(['P = "a"'], "R")), /this notebook is in r, and only/));
});
