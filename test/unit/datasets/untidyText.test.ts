import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { workbookOf } from "../../support/workbook";
import { useScratch } from "./scratch";

describe("rows in untidy text:", () => {
  const scratch = useScratch();
  const read = async (file: string, content: string | Uint8Array) => {
    const { rows, warnings } = await scratch.load(file, content);
    return { cells: rows.map(({ value }) => Object.values(value as object)), said: warnings.join("\n") };
  };

  describe("encodings", () => {
    const legacy: [string, string][] = [
      ["a.csv", "input,expected\r\nI can\x92t pay \xa35,a\r\n"],
      ["a.csv", "input;expected\r\n\xc4\xe0;a\r\n\xcd\xe5;a\r\n"],
      ["a.csv", "\xef\xbb\xbfinput\ncaf\xe9\n"],
      ["a.tsv", "input\n\x93\xfa\x96\x7b\n"],
      ["a.json", '[\n"caf\xe9"]'],
      ["a.jsonl", '"a"\n"caf\xe9"'],
      ["a.yaml", "- a\n- caf\xe9"],
    ];
    for (const [file, bytes] of legacy)
      it(`refuses ${file} with the bytes ${JSON.stringify(bytes)}`, () =>
        assert.rejects(read(file, Buffer.from(bytes, "latin1")), {
          message: file === "a.csv" ? /line 2: the file is not UTF-8.*"CSV UTF-8"/ : /line 2: .*not UTF-8/,
        }));

    it("refuses UTF-16 with no byte-order mark", () =>
      assert.rejects(read("a.csv", Buffer.from("input\na\n", "utf16le")), /line 1: the file is not UTF-8/));

    it("refuses a linked text, and names a kind of file before its encoding", async () => {
      const bytes = Buffer.from("caf\xe9", "latin1");
      writeFileSync(join(scratch.folder, "note.txt"), bytes);
      await assert.rejects(
        read("a.yaml", "- vars: { a: 'file://note.txt' }"),
        /note.txt, line 1: .*not UTF-8/,
      );
      await assert.rejects(read("a.xls", bytes), /\.xls files are not supported/);
    });

    const damaged: [string, string | Uint8Array][] = [
      ["a.csv", "input\ncaf\uFFFD\n"],
      ["a.csv", Buffer.from("\uFEFFinput\ncaf\ud83d\n", "utf16le")],
      ["a.jsonl", '\n{"input":["caf\\ufffd"]}'],
      ["a.jsonl", '\n{"input":"cut \\ud83d"}'],
      ["a.xlsx", workbookOf({ A: [["input"], ["caf\uFFFD"]] })],
    ];
    for (const [at, [file, content]] of damaged.entries())
      it(`warns of letters that were already lost (${at + 1}, ${file})`, async () =>
        assert.match((await read(file, content)).said, /line 2: this row holds \uFFFD or half a character/));
  });

  describe("quotes", () => {
    const tsv = (rows: string[][]) => ["input\texpected", ...rows.map((row) => row.join("\t"))].join("\n");
    const unquoted = [
      ["a", '"Broken screen', "b", "c", 'It is 12"'],
      ['"Best ever" is what I said', '"Great"'],
      ["a", '"Never closed', "b"],
    ];
    for (const inputs of unquoted) {
      it(`reads a TSV of ${JSON.stringify(inputs)} as it is written`, async () => {
        for (const rows of [inputs.map((text) => [text, "x"]), inputs.map((text) => ["x", text])]) {
          const { cells, said } = await read("a.tsv", tsv(rows));
          assert.deepEqual(cells, rows);
          assert.match(said, /line [23]: this line has a stray quote/);
        }
      });
    }

    for (const [file, gap] of [
      ["a.csv", ","],
      ["a.csv", "; "],
      ["a.tsv", "\t"],
    ])
      it(`keeps a cell that starts with a quotation, beside quoted ones, between ${JSON.stringify(gap)}`, async () => {
        const written = [
          ["input", "expected"],
          ['"a\n""b"" c"', "x"],
          ['"Best, ever" is "it"', '"Yes" it is'],
          ['"d"', "x"],
        ];
        const { cells, said } = await read(file, written.map((row) => row.join(gap)).join("\n"));
        assert.deepEqual(cells, [['a\n"b" c', "x"], written[2], ["d", "x"]]);
        assert.match(said, /line 4: a cell has text after its closing quote/);
      });

    it("reads a stray quote in a TSV of one column, and a quoted line break too", async () => {
      assert.deepEqual((await read("a.tsv", 'input\n"Best" is\nb\n')).cells, [['"Best" is'], ["b"]]);
      assert.deepEqual((await read("a.tsv", 'input\n"a\nb"\n')).cells, [["a\nb"]]);
    });

    it("keeps the quoting of a TSV that Excel wrote", async () => {
      const cell = fc.string({ unit: fc.constantFrom(...'ab ,\n"') }).map((text) => `a${text}`);
      const quoted = (text: string) => (/["\n,]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const tables = fc.uniqueArray(fc.tuple(cell, cell), {
        minLength: 1,
        selector: (row) => row.join("\t"),
      });
      const property = fc.asyncProperty(tables, async (rows) =>
        assert.deepEqual(await read("a.tsv", tsv(rows.map((row) => row.map(quoted)))), {
          cells: rows,
          said: "",
        }),
      );
      await fc.assert(property, { seed: 1, numRuns: 60 });
    });

    it("keeps a quoted tab and line break in a TSV that doubles its quotes", async () => {
      const { cells } = await read("a.tsv", 'input\texpected\n"a\tb\nc"\tx\n"6"" wide"\ty');
      assert.deepEqual(cells.flat(), ["a\tb\nc", "x", '6" wide', "y"]);
    });

    it("warns where quotes join the rows of a TSV that has a short one, and not of indented code", async () => {
      const joined = await read("a.tsv", 'input\texpected\n"Broken\tx\nshort\n\nIt is 12"\ty\n');
      assert.match(joined.said, /line 2: a quoted cell runs on/);
      assert.equal((await read("a.tsv", 'input\texpected\n"f() {\n\tgo()\n}"\ty\n')).said, "");
    });

    it("warns where a CSV's quotes join rows, and not of a letter's lines", async () => {
      const joined = await read("a.csv", 'input,expected\na,x\n"Broken,x\nb,y\nIt is 12",y\n');
      assert.match(joined.said, /line 3: a quoted cell runs on over lines that look like rows/);
      assert.equal((await read("a.csv", 'input,expected\na,x\n"Hello,\nhelp me",y\n')).said, "");
    });
  });

  describe("YAML", () => {
    const cuts: [string, RegExp][] = [
      [
        "- input: a\n- input: Where is order #123 from Monday?\n",
        /^a.yaml, line 2: YAML ends a value at " #"/,
      ],
      ["- input: a\n  note: See ticket # 5\n", /line 2: YAML ends/],
      ["- input: Press # to go on\n", /line 1: YAML ends/],
      ["- input: a\n  expected: #ff0000\n\n- input: b\n", /line 2: YAML ends/],
      ["- input: a\n  expected: 5 #1\n", /line 2: YAML ends/],
      ['- input: The 12" #2 pan\n', /line 1: YAML ends/],
      ["- input: Where is order\n    #123 now\n  expected: a\n", /line 2: YAML ends/],
      ["- Order #1\n- Issue #2\n- Bug #3\n", /line 1: .* \(also on lines 2, 3\)/],
      ["tests:\n  - vars:\n      q: Order #1\n", /line 3: YAML ends/],
      ["- a\n- { input: Hello, you, expected: a }\n", /line 2: YAML ends a value inside { } at a comma/],
      ["- input: {{name}}\n", /line 1: .*reads {{name}} as an object/],
    ];
    for (const [text, warning] of cuts)
      it(`names the line that is cut in ${JSON.stringify(text)}`, async () =>
        assert.match((await read("a.yaml", text)).said, warning));

    const whole = [
      '#Rows\n- input: "Order #1" #why\n  #expected: old\n  expected: \'a #b\' #why\n- "b" #why\n',
      "- input: C# or a#b\n  expected: billing # checked\n  weight: 2 # heavy\n",
      "- input: Where is it  # from a ticket\n#- input: old\n",
      "- input: |-\n    Order #1\n    #2\n  #expected: old\n- input: >- #folded\n    a\n",
      "rows: #all\n  - input: #nested\n      a: b\n    expected:\n    #note: old\n",
      '- { input: "a, b", expected: null, "note": , e: ~ }\n- input: [a, b] #two\n',
    ];
    for (const text of whole)
      it(`says nothing of ${JSON.stringify(text)}`, async () =>
        assert.equal((await read("a.yaml", text)).said, ""));

    it("advises quotes for a colon or a leading symbol", async () => {
      for (const value of ["Error: disk full", "@bob hi", "*Now* please"])
        await assert.rejects(
          read("a.yaml", `- input: ${value}\n`),
          /line 1: not valid YAML.*Put quotes around/,
        );
    });
  });
});
