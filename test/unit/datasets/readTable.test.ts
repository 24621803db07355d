import assert from "node:assert/strict";
import { useScratch } from "./scratch";

describe("rows from CSV and TSV", () => {
  const { load } = useScratch();

  const clean = 'input,expected\n"Café, ""two""\nlines",007\nplain,b\n';
  const semicolons = clean.replace("input,", "input;").replace(",007", ";007").replace(",b", ";b");
  const exports: [string, string | Uint8Array, number[]][] = [
    ["the clean file", clean, [2, 4]],
    ["a byte-order mark and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`, [2, 4]],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le"), [2, 4]],
    ["semicolons", semicolons, [2, 4]],
    ["tabs", semicolons.replaceAll(";", "\t"), [2, 4]],
    ["sep=;", `sep=;\n${semicolons}`, [3, 5]],
    ["a title", `Tickets\n\n${clean}`, [4, 6]],
    ["a title with a comma", `Tickets, March\n${clean}`, [3, 5]],
    ["a padded title and semicolons", `Tickets, March;\n;\n${semicolons}`, [4, 6]],
    ["empty rows", `\n${clean.replace("plain", ",\n \nplain")},\n`, [3, 7]],
    ["empty columns", ',input,expected,,\n,"Café, ""two""\nlines",007,,\n,plain,b,,', [2, 4]],
    ["unnamed row numbers", ',input,expected\n0,"Café, ""two""\nlines",007\n1,plain,b', [2, 4]],
    ["capitals in the header", clean.replace("input,expected", "Input ,EXPECTED"), [2, 4]],
    ["spaces after commas", 'expected, input\n007, "Café, ""two""\nlines"\nb, plain\n', [2, 4]],
    ["a Markdown fence", `\`\`\`csv\n${clean}\`\`\`\n`, [3, 5]],
  ];
  for (const [name, content, lines] of exports) {
    it(`reads ${name}`, async () => {
      const ids = (await load("clean.csv", clean)).rows.map((row) => row.id);
      assert.deepEqual((await load("a.csv", content)).rows, [
        {
          id: ids[0],
          value: { input: 'Café, "two"\nlines', expected: "007" },
          file: "a.csv",
          line: lines[0],
        },
        { id: ids[1], value: { input: "plain", expected: "b" }, file: "a.csv", line: lines[1] },
      ]);
    });
  }

  const tables: [string, object[], RegExp?][] = [
    ['input\nHello, you\n"a;\nb"\n', [{ input: "Hello, you" }, { input: "a;\nb" }]],
    ["question\nHello, you\nWell, no\n", [{ question: "Hello, you" }, { question: "Well, no" }]],
    ["question,,\nwhy,,\n", [{ question: "why" }]],
    ["Tickets\n\nInput\nhello\n", [{ input: "hello" }], /^a.csv, line 3: this is read as the header/],
    [
      "Tickets, March\ntext;label\na, b;c\nd;e",
      [
        { text: "a, b", label: "c" },
        { text: "d", label: "e" },
      ],
      /line 2/,
    ],
    ["text,label\nkeyboard,input\n", [{ text: "keyboard", label: "input" }]],
    ['input,expected\n 6" wide ,=1+1\n', [{ input: ' 6" wide ', expected: "=1+1" }]],
    [
      "input, expected\na, b\nc,d\n",
      [
        { input: "a", expected: "b" },
        { input: "c", expected: "d" },
      ],
    ],
    ["input,expected\na\n", [{ input: "a", expected: "" }], /^a.csv, line 2: this row has fewer cells/],
    [",input\n0,a\n", [{ input: "a" }], /^a.csv, line 1: the first column has no name/],
  ];
  for (const [content, values, warning] of tables) {
    it(`reads ${JSON.stringify(content)}`, async () => {
      const { rows, warnings } = await load("a.csv", content);
      assert.deepEqual(
        rows.map((row) => row.value),
        values,
      );
      assert.match(warnings.join("\n"), warning ?? /^$/);
    });
  }

  it("finds the header by the task's own column names", async () => {
    const { rows } = await load("a.tsv", "Made\ttoday\nText\tLabel\na\tb\n", {
      input: "text",
      expected: "label",
    });
    assert.deepEqual(
      rows.map((row) => row.value),
      [{ text: "a", label: "b" }],
    );
  });

  const faults: [string, RegExp][] = [
    [
      'input,expected\n"a\nb",c\nd,e,f\n',
      /^a.csv, line 4: this row has 3 cells, but the header on line 1 has 2/,
    ],
    ["text,label\na,b,c\nd,e,f\n", /^a.csv, line 2: this row has 3 cells/],
    ["input,expected,\na,b,c\n", /^a.csv, line 2: this row has 3 cells/],
    ['input,expected\na,b\n\n"c,d\ne,f\n', /^a.csv, line 4: a quoted cell is not closed/],
    ['input,expected\n"a,b\n"c",d\n', /^a.csv, line 2: a quoted cell is not closed/],
    ['input,expected\n"a,"b"\n', /^a.csv, line 2: a quoted cell is not closed/],
    ["input,expected,input\na,b,c\n", /^a.csv, line 1: two columns are named "input"/],
    ["input,,expected\na,b,c\n", /^a.csv, line 2: column 2 has a value, but no name/],
    ["input,expected\n,\n", /^a.csv: the file has no rows/],
  ];
  for (const [content, message] of faults) {
    it(`refuses ${JSON.stringify(content)}`, () => assert.rejects(load("a.csv", content), { message }));
  }
});
