import assert from "node:assert/strict";
import { anchorAt } from "../../../src/targets/anchor";
import { targetOnLine } from "../../../src/targets/promptsIn";
import { targetOf, type Target } from "../../../src/targets/target";
import { TargetFile } from "../../../src/targets/targetFile";
import { stringIn } from "../../support/literals";

const STOCK = 'def stock(item):\n    """Counts an item."""\n    return f"None of {item} left."\n';
const CHAT = `chat = ChatPromptTemplate.from_messages([
    ("system", "Sort each parcel."),
    MessagesPlaceholder(variable_name="history"),
    ("placeholder", "{scratch}"),
    ("human", "Here is one: {parcel}"),
    AIMessage(content="I will sort it."),
    ("human", "And the next one?"),
    ("human", "{input}"),
])
`;

describe("a name finds what frameworks take as prompts:", () => {
  const cases: [setting: string, source: string, text: string][] = [
    ["a.py#weigh", 'def weigh(p):\n    """Weighs it."""\n    return p.grams\n', "Weighs it."],
    ["tools.py#stock", STOCK, "Counts an item."],
    ["a.py#stock", `@agent.tool_plain\n${STOCK}`, "Counts an item."],
    ["a.py#stock", `${STOCK}agent = Agent(tools=[stock])\n`, "Counts an item."],
    ["a.py#stock.__doc__", STOCK, "Counts an item."],
    ["tools.py#stock.return", STOCK, "None of {item} left."],
    ["a.py#build_prompt", STOCK.replace("stock", "build_prompt"), "None of {item} left."],
    ["a.py#Out", 'class Out(BaseModel):\n    """One answer."""\n    a: int = 1\n', "One answer."],
    ["a.py#Out.city", 'class Out:\n    city: str = Field(f("no"), description="The city.")\n', "The city."],
    ["a.py#city.description", 'class Out:\n    city: str = Field(description="The city.")\n', "The city."],
    [
      "a.ts#city",
      'const s = z.object({ city: z.enum(["a"]).describe("The city.").optional() });',
      "The city.",
    ],
    ["a.ts#s", 'const s = z.object({ a: z.string().describe("no") }).describe("All.");', "All."],
    ["a.ts#first", 'const first = new SystemMessage("Be brief.");', "Be brief."],
    ["a.py#chat.system", CHAT, "Sort each parcel."],
    ["a.py#chat.human-2", CHAT, "And the next one?"],
    [
      "a.js#messages.user",
      'ask({ messages: [{ role: "system", content: "no" }, { content: "Hi", role: "user" }] })',
      "Hi",
    ],
    [
      "a.php#m.system",
      "<?php $m = [['role' => 'system', 'content' => 'Hi'], ['role' => 'user', 'content' => 'no']];",
      "Hi",
    ],
    ["a.php#A.f.prompt", '<?php class A { function f() { $this->prompt = sprintf("Hi %s", 1); } }', "Hi %s"],
    ["a.php#A.P", "<?php class A { const P = 'a' . 'b'; }", "ab"],
    ["P.kt#PROMPT", 'class A { val b = 1 }\nconst val PROMPT = "Hi $name"\n', "Hi ${name}"],
    ["a.kt#A.prompt", 'class A {\n  fun prompt(a: Int): String {\n    return "Hi"\n  }\n}\n', "Hi"],
    ["a.kt#prompt", 'val prompt: String\n  get() = "Hi"\n', "Hi"],
    ["a.kt#m.triage", 'val m = mapOf("other" to "no", "triage" to "Hi")\n', "Hi"],
  ];
  for (const [setting, source, text] of cases)
    it(`${setting}: ${text}`, async () => assert.equal((await stringIn(setting, source)).text, text));

  it("and says what a function's name could mean, where that is in doubt", () =>
    assert.rejects(stringIn("a.py#stock", STOCK), /stock\.__doc__ on line 2, and stock\.return on line 3/));

  it("and gives the real cause in a language that can't be read", () =>
    assert.rejects(stringIn("P.swift#PROMPT", ""), {
      message: /^P\.swift: strings can be found only in Python.* reads\.$/,
    }));
});

describe("NAME.* stands for", () => {
  const cases: [what: string, setting: string, source: string, texts: Record<string, string>][] = [
    [
      "only the messages of a list",
      "a.py#chat.*",
      CHAT,
      {
        system: "Sort each parcel.",
        human: "Here is one: {parcel}",
        ai: "I will sort it.",
        "human-2": "And the next one?",
      },
    ],
    [
      "a lone message",
      "a.js#m.*",
      'const m = [{ role: "system", content: "Hi", name: "a" }];',
      { system: "Hi" },
    ],
    [
      "the messages in data",
      "a.json#m.*",
      '{"m": [{"role": "system", "content": "A"}, {"role": "user", "content": "B"}]}',
      { system: "A", user: "B" },
    ],
    [
      "a call's prompts, and not its settings",
      "a.py#a.*",
      'a = Agent(model="big", instructions="Sort each parcel.")',
      { instructions: "Sort each parcel." },
    ],
    ["each string of a dictionary", "a.py#P.*", 'P = {"a": "One", "b": "Two"}', { a: "One", b: "Two" }],
  ];
  for (const [what, setting, source, texts] of cases)
    it(what, async () => {
      const target = targetOf(setting);
      const reader = await TargetFile.open(target.file);
      const found = reader
        .expanded(target, source)!
        .map(([key, one]) => [key, reader.placeOf(one, source).text]);
      assert.deepEqual(Object.fromEntries(found), texts);
    });
});

describe("FILE:LINE", () => {
  const source = `import os\nP = """\nSort each parcel.\n"""\nrun(\n  "Send it by air.",\n)\nask("Weigh each parcel.", "Count each parcel.")\n`;
  const onLine = async (line: number, file = "a.py") => {
    const reader = await TargetFile.open(file);
    return reader.placeOf(targetOnLine(reader, source, line), `# Moved\n${source}`).text.trim();
  };

  it("names the string on any of its statement's lines, and still finds it once it has moved", async () => {
    for (const line of [2, 3, 4]) assert.equal(await onLine(line), "Sort each parcel.");
    for (const line of [5, 6, 7]) assert.equal(await onLine(line), "Send it by air.");
  });

  it("refuses a line with no string, or with several", async () => {
    await assert.rejects(onLine(1), /line 1: there is no string on this line/);
    await assert.rejects(onLine(8), /could mean several strings/);
    await assert.rejects(onLine(80), /there is no such line/);
    await assert.rejects(onLine(2, "a.swift"), /strings can be found only in/);
  });
});

describe("a string with a twin in the same code", () => {
  it("is told from it by more of that code, before and after an edit", async () => {
    const block =
      'await client.threads.create_and_run(thread, "Sort each parcel.", stream_mode=stream_mode_of_today)\n';
    const source = `${block}${block}${block}`;
    const reader = await TargetFile.open("a.py");
    const written = reader.rewritten(source, [{ target: targetOnLine(reader, source, 2), text: "New." }]);
    assert.equal(written.source, block + block.replace("Sort each parcel.", "New.") + block);
    assert.equal(reader.placeOf(written.targets[0], written.source).text, "New.");
    assert.equal(reader.placeOf(written.targets[0], source).start, source.indexOf('"', block.length));
  });
});

describe("a literal that a user wrote", () => {
  const source =
    'ask(f"You sort parcels for the depot of the north, one at a time.", "You weigh parcels, one at a time.")';
  const cases = [
    { before: "", starts: "You sort", ends: "a time.", after: "" },
    {
      before: 'ask(f"',
      starts: "You sort parcels for the depot of the north, one",
      ends: ".",
      after: '", "You',
    },
  ];
  for (const literal of cases)
    it(`is found by ${JSON.stringify(literal)}`, async () => {
      const reader = await TargetFile.open("a.py");
      assert.match(reader.placeOf({ file: "a.py", literal }, source).text, /^You sort/);
    });

  it("is refused if it fits two strings", async () => {
    const literal = { before: "", starts: "You", ends: "a time.", after: "" };
    const reader = await TargetFile.open("a.py");
    assert.throws(() => reader.placeOf({ file: "a.py", literal }, source), /more than one place/);
  });
});

describe("a fault elsewhere in the file doesn't matter:", () => {
  const cases: [file: string, source: string][] = [
    ["a.tsx", 'const a = <p>Q&A</p>;\nconst P = "old";\n'],
    ["a.ts", 'export type * from "./a";\nconst P = "old";\n'],
    ["a.ts", 'const P = "old";\nconst rows = await sql<Row[]>`select 1`;\n'],
    ["a.py", 'P = "old"\ndef f(:\n'],
    ["a.json", '{\n"P": "old",\n"b": oops\n}'],
    ["a.yaml", 'P: "old"\nb: use: this\n'],
  ];
  for (const [file, source] of cases)
    it(JSON.stringify(source), async () =>
      assert.equal((await stringIn(`${file}#P`, source)).write('"new"'), source.replace("old", '\\"new\\"')),
    );
});

describe("a file that parsed still parses, or nothing is written:", () => {
  /** The target is what stands between the marks, or else the whole file. */
  async function written(file: string, marked: string, text: string) {
    const [source, start, end] = [marked.replace(/[«»]/g, ""), marked.indexOf("«"), marked.indexOf("»") - 1];
    const target: Target = start < 0 ? { file } : { file, anchor: anchorAt(source, { start, end }) };
    return (await TargetFile.open(file, [target])).rewritten(source, [{ target, text }]).source;
  }

  it("a selection in a string is encoded as that string is", async () => {
    assert.equal(
      await written("a.py", 'P = "A\\t«Sort\\nit» for " + city\n', 'Say "a"\n\\'),
      'P = "A\\tSay \\"a\\"\\n\\\\ for " + city\n',
    );
    assert.equal(
      await written("a.kt", 'val p = "«Sort it» for " + city\n', '"$a"'),
      'val p = "\\"\\$a\\" for " + city\n',
    );
    assert.equal(
      await written("a.yaml", "p: |\n  Keep.\n  «Sort it.»\n", "A.\nB."),
      "p: |\n  Keep.\n  A.\n  B.\n",
    );
  });

  it("code is taken as it stands, if it parses", async () => {
    assert.equal(
      await written("a.py", "def f(:\n  pass\n\n\nx = «1 + 1»\n", '"a"'),
      'def f(:\n  pass\n\n\nx = "a"\n',
    );
    assert.equal(
      await written("a.swift", 'let a = "b"\n«let c = 1»\n', 'let c = "d"'),
      'let a = "b"\nlet c = "d"\n',
    );
  });

  const refused: [file: string, source: string, cause: RegExp][] = [
    ["a.py", "x = 1\n# «Sort it»\n", /with the new text, the file doesn't parse\. Nothing was written/],
    ["a.py", "x = 1\n", /with the new text, the file doesn't parse/],
    ["a.json", "{}", /with the new text, this is not valid JSON/],
    ["a.toml", "a = 1", /with the new text, this is not valid TOML/],
    ["a.ipynb", '{"cells": [{"cell_type": "markdown", "source": ["«Sort it»"]}]}', /not valid JSON/],
    ["a.swift", 'let p = "«Sort it»"\n', /may be inside a string/],
    ["a.swift", 'let p = """\n«Sort it»\n"""\n', /may be inside a string/],
    ["a.sh", "cat <<END\n«Sort it»\nEND\n", /may be inside a string/],
    ["a.lua", "p = [[\n«Sort it»\n]]\n", /may be inside a string/],
  ];
  for (const [file, source, cause] of refused)
    it(`${file}: ${JSON.stringify(source)}`, () => assert.rejects(written(file, source, 'Say\n"it'), cause));
});
