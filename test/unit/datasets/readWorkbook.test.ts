import assert from "node:assert/strict";
import { type Cell, workbookOf } from "../../support/workbook";
import { useScratch } from "./scratch";

describe("rows from a workbook", () => {
  const { load } = useScratch();
  const HEADER = ["input", "expected"];
  const read = async (...workbook: Parameters<typeof workbookOf>) => {
    const { rows, warnings } = await load("a.xlsx", workbookOf(...workbook));
    return { cells: rows.map(({ value }) => Object.values(value as object)), said: warnings.join("\n") };
  };
  const shown = async (cell: Cell, options?: Parameters<typeof workbookOf>[1]): Promise<unknown> =>
    (await read({ A: [HEADER, ["a", cell]] }, options)).cells[0][1];

  const numbers: [number, string | number, string][] = [
    [0.395833333333333, 20, "9:30"],
    [0.895833333333333, 18, "9:30 PM"],
    [26 / 24, "[h]:mm", "26:00"],
    [26 / 24, 46, "26:00:00"],
    [46382, 14, "2026-12-26"],
    [46382.395833333328, 22, "2026-12-26T09:30:00"],
    [46382, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2026-12-26"],
    [46382, 31, "2026-12-26"],
    [46382, "dd/mm/yyyy", "26/12/2026"],
    [46382, 17, "Dec-26"],
    [46382, "[$-407]d. mmmm", "26. Dezember"],
    [0.15, 9, "15%"],
    [0.1234, "0.0%", "12.3%"],
    [7, "000", "007"],
    [1.1, 2, "1.10"],
    [-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$(1,234.50)"],
    [5551234567, "(000) 000-0000", "(555) 123-4567"],
    [3, '0" days"', "3 days"],
    [4006381333931, 0, "4006381333931"],
    [4006381333931, "General", "4006381333931"],
    [4006381333931, 49, "4006381333931"],
    [7, '"unclosed', "7"],
  ];
  for (const [value, format, text] of numbers)
    it(`shows ${value} in the format ${format} as ${text}`, async () =>
      assert.equal(await shown({ value, format }), text));

  it("counts dates from 1904 where the workbook does, and leaves durations alone", async () => {
    const cells = [14, "d mmm yyyy", "[h]:mm"].map((format) => [{ value: 2, format }]);
    assert.deepEqual((await read({ A: [["input"], ...cells] }, { date1904: true })).cells.flat(), [
      "1904-01-03",
      "3 Jan 1904",
      "48:00",
    ]);
  });

  it("shows a date that is stored as text in its format", async () => {
    const row = [{ value: 46382, format: "d mmm" }, { xml: 't="d" s="1"><v>2026-12-27T00:00:00Z</v>' }];
    assert.deepEqual((await read({ A: [HEADER, row] })).cells, [["26 Dec", "27 Dec"]]);
  });

  const texts: [string, string][] = [
    ["<t>&#128512; &amp; caf&#xE9;</t>", "😀 & café"],
    ["<t>a_x000D_\nb _x005F_x000D_</t>", "a\nb _x000D_"],
    ['<r><rPr><b/></rPr><t>Very</t></r>\n<r><t xml:space="preserve"> late</t></r>', "Very late"],
    ["<t>東京</t><rPh><t>トウキョウ</t></rPh>", "東京"],
    ["<t><![CDATA[a<b]]></t>", "a<b"],
    ["<t>a\vb</t>", "a\vb"],
  ];
  for (const [xml, text] of texts) {
    it(`reads the text ${JSON.stringify(xml)}, shared or not`, async () => {
      assert.equal(await shown({ xml: 't="s"><v>1</v>' }, { strings: ["<t/>", xml] }), text);
      assert.equal(await shown({ xml: `t="inlineStr"><is>${xml}</is>` }), text);
    });
  }

  const formulas: [string, string, RegExp][] = [
    ["><f>1+1</f><v>2</v>", "2", /^$/],
    ['t="str"><f>""</f><v></v>', "", /^$/],
    ["><f>1+1</f><v/>", "", /^a.xlsx, line 2: a formula has no saved result/],
    ['t="e"><f>NA()</f><v>#N/A</v>', "#N/A", /^a.xlsx, line 2: a formula gives the error #N\/A/],
  ];
  for (const [xml, text, warning] of formulas) {
    it(`reads the formula ${xml}`, async () => {
      const { cells, said } = await read({ A: [HEADER, ["a", { xml }]] });
      assert.deepEqual(cells, [["a", text]]);
      assert.match(said, warning);
    });
  }

  for (const state of ["hidden", "veryHidden"]) {
    it(`passes over a sheet that is ${state}`, async () => {
      const Old = { state, rows: [HEADER, ["old", "x"]] };
      assert.deepEqual(await read({ Old, New: [HEADER, ["new", "y"]] }), {
        cells: [["new", "y"]],
        said: 'a.xlsx, line 1: the sheet "Old" is hidden, so it is not read.',
      });
      await assert.rejects(
        read({ Old, Empty: [] }),
        /the sheet "Old" is hidden, so it is not read. Unhide it/,
      );
    });
  }

  it("keeps hidden rows and columns, and says so", async () => {
    const rows = [HEADER, ["a", "x"], ["b", "y"]];
    const { cells, said } = await read({ A: { rows, hiddenRow: 3, hiddenColumn: 2 } });
    assert.deepEqual(cells, rows.slice(1));
    assert.match(said, /line 1: hidden columns are read too.*\n.*line 3: hidden and filtered rows/);
  });

  it("gives a merged cell to each of its rows, and makes no row of a merge alone", async () => {
    const rows = [["Tickets"], HEADER, [], ["a", "x"], ["b"], ["c", "covered"], ["d"], ["e", "y"], []];
    const merges = ["A1:B1", "A2:A3", "B2:B3", "B4:B6", "A8:A9", "B8:B1048576"];
    const { cells, said } = await read({ A: { rows, merges } });
    assert.deepEqual(cells.map(String), ["a,x", "b,x", "c,x", "d,", "e,y"]);
    assert.match(said, /^a.xlsx, line 2: this is read as the header[^\n]*$/);
  });

  it("refuses a damaged sheet", async () => {
    await assert.rejects(shown({ xml: "><v>1" }), { kind: "input", message: /can't be read as a workbook/ });
    await assert.rejects(shown({ xml: 't="s"><v>9</v>' }), /a cell's text is missing/);
  });
});
