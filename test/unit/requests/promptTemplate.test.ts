import assert from "node:assert/strict";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { PromptTemplate } from "../../../src/requests/promptTemplate";
import { NO_ROW, type Row } from "../../../src/record/row";

const VARIABLES = { depot: "Leeds", lang: "Welsh" };
const LAMP = { input: "lamp", lang: "French", expected: "air" };
const rowsOf = (...values: Row["value"][]): Row[] =>
  values.map((value, index) => ({ id: `r${index}`, value, file: "rows.csv", line: index + 2 }));
const templateOf = (rows: Row[], columns = DEFAULT_COLUMNS) => new PromptTemplate(rows, columns, VARIABLES);

function messagesOf(prompt: string, row: Row, columns = DEFAULT_COLUMNS): string[] {
  const template = templateOf([row], columns);
  template.check(prompt);
  return template.messagesFor(prompt, row).map(({ role, content }) => `${role}: ${content}`);
}

describe("PromptTemplate", () => {
  const cases: [prompt: string, Row["value"], string[]][] = [
    ["Sort.", LAMP, ["system: Sort.", "user: lamp"]],
    ["Sort.", "lamp", ["system: Sort.", "user: lamp"]],
    ["Sort {{ Input }}.", LAMP, ["user: Sort lamp."]],
    ["Sort {input} at ${depot}.", LAMP, ["user: Sort lamp at Leeds."]],
    ["Sort {input}.", { " Input ": "lamp" }, ["user: Sort lamp."]],
    ["In {{lang}}.", LAMP, ["system: In French.", "user: lamp"]],
    ["Say {{phrase}} in {{lang}}.", { phrase: "hi" }, ["user: Say hi in Welsh."]],
    [
      'Not {expected}, {other} or {"a": 1}',
      LAMP,
      ['system: Not {expected}, {other} or {"a": 1}', "user: lamp"],
    ],
    ["{{input}}", { ...LAMP, input: "$& {{expected}} {lang}" }, ["user: $& {{expected}} {lang}"]],
    [
      "Greet {{guest.name}} at {{Table (No.)}}.",
      { guest: { name: "A" }, "Table (No.)": 7 },
      ["user: Greet A at 7."],
    ],
    ["{2nd line} {{a.0.b}}", { "2nd line": "x", a: '[{"b": "y"}]' }, ["user: x y"]],
    ["Answer {{question}}", { input: { question: "Why?" } }, ["user: Answer Why?"]],
  ];
  for (const [prompt, value, messages] of cases) {
    it(`sends ${prompt} with ${JSON.stringify(value)}`, () => {
      assert.deepEqual(messagesOf(prompt, rowsOf(value)[0]), messages);
    });
  }

  it("sends the prompt alone where there are no rows", () => {
    assert.deepEqual(messagesOf("Greet {{depot}}.", NO_ROW), ["user: Greet Leeds."]);
  });

  it("goes by the dataset's own names for its columns", () => {
    const [row] = rowsOf({ ticket: "lamp", team: "air" });
    const columns = { input: "ticket", expected: "team" };
    assert.deepEqual(messagesOf("Name a {team}.", row, columns), ["system: Name a {team}.", "user: lamp"]);
  });

  it("never fills a proposal's placeholder with the answer, however the column's name is spaced", () => {
    const [row] = rowsOf({ input: "lamp", expected: "air" });
    const template = templateOf([row], { input: "input", expected: "Expected " });
    assert.equal(template.messagesFor("Say {{expected}}.", row)[0].content, "Say {{expected}}.");
    assert.equal(template.isFilled("expected"), false);
  });

  it("takes nested columns, and hides a nested answer under any name that holds it", () => {
    const [row] = rowsOf({ inputs: { text: "lamp" }, outputs: { answer: "air", note: "n" } });
    const columns = { input: "inputs.text", expected: "outputs.answer" };
    assert.deepEqual(messagesOf("Sort, {{outputs.note}}.", row, columns), ["system: Sort, n.", "user: lamp"]);
    for (const name of ["outputs", "Outputs.Answer", "outputs.answer.length"])
      assert.throws(() => messagesOf(`{{${name}}}`, row, columns), /would show the model the answer/);
  });

  it("fills the parts of a message, such as an image's address", () => {
    const [row] = rowsOf({ input: "data:image/png;base64,AA" });
    const image = (url: string) => ({
      role: "user" as const,
      content: "",
      parts: [{ type: "image_url", image_url: { url } }],
    });
    assert.deepEqual(templateOf([row]).messagesFor([image("{{input}}")], row), [
      image("data:image/png;base64,AA"),
    ]);
  });

  it("names the braces that nothing fills, and the columns that nothing sends", () => {
    const template = templateOf(rowsOf({ ...LAMP, context: "c", id: 1 }));
    assert.deepEqual(template.warningsFor('Use {notes} in {lang}, as {"a": 1}.', ["id"]), [
      "No column or variable fills {notes}, so the model is sent those braces.",
      "No placeholder takes these columns, so the model never sees them: context.",
    ]);
    assert.deepEqual(template.warningsFor("Use {context} in {lang}.", ["id"]), []);
  });

  const refusals: [prompt: string, Row["value"][], object][] = [
    ["Say {{Expected}}.", [LAMP], { message: /\{\{Expected\}\} would show the model the answer/ }],
    ["Write {{essay}}.", [LAMP], { remedy: { action: "setVariable", name: "essay" } }],
    [
      "{{size}}",
      [{ size: 1 }, LAMP],
      { message: 'rows.csv, line 3: this row has no "size" to fill {{size}}.' },
    ],
    [
      "At {{depot}}.",
      [{ text: "lamp" }],
      { message: /has no column "input"\. It has text\./, flags: "--input-column" },
    ],
  ];
  for (const [prompt, values, problem] of refusals) {
    it(`refuses ${prompt} before any call`, () => {
      assert.throws(() => templateOf(rowsOf(...values)).check(prompt), { kind: "input", ...problem });
    });
  }
});
