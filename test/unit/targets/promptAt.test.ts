import assert from "node:assert/strict";
import { promptAt } from "../../../src/targets/promptAt";
import { TargetFile } from "../../../src/targets/targetFile";
import { fileOf, KINDS } from "../../support/literals";

const SORT = "Sort each parcel.";
const SEND = "Send it by air.";

/** One ‸ marks the cursor, and two a selection. With none, the file is not open. */
async function pointedAt(file: string, marked: string) {
  const [before, selected = "", after] = marked.split("‸");
  const source = marked.replaceAll("‸", "");
  const end = before.length + (after === undefined ? 0 : selected.length);
  const reader = await TargetFile.open(file);
  const pointed = promptAt(reader, source, source === marked ? undefined : { start: before.length, end });
  return { ...pointed, text: pointed.sure && reader.placeOf(pointed.sure, source).text.trim() };
}

describe("a click anywhere in a declaration takes its string:", () => {
  // The cursor is tried at every place between the marks.
  const cases: [file: string, source: string][] = [
    ["a.py", `other = "${SEND}"\n«prompt = f"""${SORT}"""  # why»\nx = 1\n`],
    ["a.py", `class A:\n«    prompt: str = (\n        "${SORT}"\n    )»\n    other = "${SEND}"\n`],
    ["a.py", `«def build(a, b):»\n    c = 1\n    return rf"${SORT}"\n`],
    ["a.py", `def build():\n«    return dedent(\n        """${SORT}"""\n    )»\n`],
    ["a.py", `P = {\n«    "first of the prompts": "${SORT}",»\n    "b": "${SEND}",\n}\n`],
    ["a.py", `«prompts["system"] = "${SORT}"»\n`],
    ["a.py", `chat(user="${SEND}", «system = f"${SORT}"»)\n`],
    ["a.py", `«prompt = Template(»\n    "${SORT}", strict=True\n)\n`],
    ["a.ts", `«export const prompt: string =\n  \`${SORT}\`;»\nconst other = "${SEND}";\n`],
    ["a.js", `«ask(String.raw\`${SORT}\`);»\n`],
    ["a.js", `const o = { user: "${SEND}", «"system": '${SORT}'» };\n`],
    ["a.tsx", `class A {\n«  private static readonly prompt = "${SORT}";»\n}\n`],
    ["a.go", `package a\n«const Prompt = \`${SORT}\`»\n`],
    ["a.go", `package a\nvar m = M{Role: "system", «Text: "${SORT}"»}\n`],
    ["A.java", `class A {\n«  static final String PROMPT = """\n    ${SORT}\n    """;»\n}\n`],
    ["A.cs", `class A {\n«  public const string Prompt = @"${SORT}";»\n}\n`],
    ["A.cs", `Ask(user: "${SEND}", «system: $"${SORT}"»);\n`],
    ["a.rs", `«pub const PROMPT: &str = r#"${SORT}"#;»\n`],
    ["a.rb", `«PROMPT = <<~TEXT.freeze\n  ${SORT}\nTEXT»\nOTHER = "${SEND}"\n`],
    ["a.rb", `ask(user: <<~A, «system: <<~B»)\n  ${SEND}\nA\n  ${SORT}\nB\n`],
    ["a.rb", `ask(user: <<~A, system: <<~B)\n  ${SEND}\nA\n«  ${SORT}\nB»\n`],
    ["a.rb", `«def prompt»\n  <<-'TEXT'\n  ${SORT}\n  TEXT\nend\n`],
    ["a.py", `«chat(n=1, system="${SORT}")»\n`],
    [
      "a.py",
      `async def f():\n«    await client.run(\n        agent,\n        "${SORT}",\n        retries=2,\n    )»\n    g("${SEND}")\n`,
    ],
    ["a.py", `«agent = Agent(\n    tools=[a, b],\n    instructions="${SORT}",\n)»\nother = "${SEND}"\n`],
    ["a.py", `SYSTEM = "${SORT}"\nB = "${SEND}"\n«agent = Agent(instructions=SYSTEM)»\n`],
    [
      "a.py",
      `«@tool\ndef stock(item: str) -> str:\n    """${SORT}"""»\n    return f"There are none of {item} left."\n`,
    ],
    ["a.py", `class Out(BaseModel):\n«    city: str = Field(description="${SORT}")»\n`],
    ["a.py", `«P = "${SORT}"»\ndef f(:`],
    [
      "a.ts",
      `const s = z.object({\n«  city: z\n    .string()\n    .describe("${SORT}"),»\n  b: z.string().describe("${SEND}"),\n});`,
    ],
    ["a.ts", `const m = [\n«  new SystemMessage(\n    "${SORT}",\n  )»,\n  new HumanMessage("${SEND}"),\n];`],
    ["a.kt", `object A {\n«  private val prompt: String = """\n    ${SORT}\n  """.trimIndent()»\n}\n`],
    ["a.kt", `val a = ask(user = "${SEND}", «system = "${SORT}"»)\n`],
    ["a.php", `<?php\n«$prompt = <<<TEXT\n  ${SORT}\n  TEXT;»\n$other = '${SEND}';\n`],
    ["a.php", `<?php\n$a = ['user' => '${SEND}', «'system' => "${SORT}"»];\n`],
    ["a.json", `{\n«  "description": "${SORT}",»\n  "other": "${SEND}"\n}\n`],
    ["a.json", `{"other":"${SEND}",«"description":"${SORT}"»}`],
    ["a.yaml", `other: |\n  ${SEND}\n«prompt: >- # why\n  ${SORT}»\nn: 1\n`],
    ["a.yaml", `steps:\n«  - prompt: ${SORT}»\n  - ${SEND}\n`],
    ["a.toml", `[agent]\n«system.prompt = '''\n${SORT}'''»\nother = "${SEND}"\n`],
    ["SKILL.md", `---\nname: sort\n«description: ${SORT}»\n---\n${SEND}\n`],
  ];
  for (const [file, marked] of cases) {
    it(`${file}: ${JSON.stringify(marked)}`, async () => {
      const [before, inside, after] = marked.split(/[«»]/);
      for (let at = 0; at <= inside.length; at++) {
        const source = `${before}${inside.slice(0, at)}‸${inside.slice(at)}${after}`;
        assert.deepEqual({ source, text: (await pointedAt(file, source)).text }, { source, text: SORT });
      }
    });
  }

  it("and so does a selection of its name, or of words in it", async () => {
    assert.equal((await pointedAt("a.py", `‸prompt‸ = "${SORT}"`)).text, SORT);
    assert.equal((await pointedAt("a.js", `‸const‸ prompt = "${SORT}"`)).text, SORT);
    assert.equal((await pointedAt("a.py", 'prompt = "‸Sort each parcel‸."')).text, SORT);
  });
});

describe("no click takes the whole of a source file in", () => {
  for (const [kind, { literals }] of Object.entries(KINDS)) {
    it(kind, async () => {
      const reader = await TargetFile.open(`a.${kind}`);
      for (const source of literals.map((literal) => fileOf(kind, literal))) {
        const names = Array.from({ length: source.length + 1 }, (_, at) => {
          const { sure, string } = promptAt(reader, source, { start: at, end: at });
          assert.ok(!sure || reader.placeOf(sure, source).isEncoded, `At ${at} in ${source}`);
          return string?.target.name;
        });
        assert.match(names[source.search(/\bP\b/)] ?? "", /\bP$/, source);
      }
    });
  }
});

describe("the user is asked, and offered the strings that may be meant:", () => {
  const TWO = `import os\nA = "${SORT}"\nB = "${SEND}"\nC = "utf-8"\n`;
  const cases: [name: string, file: string, source: string, near: string[], others: string[]][] = [
    ["where there is no string", "a.py", `‸${TWO}`, [], [SORT, SEND]],
    ["from the Explorer", "a.py", TWO, [], [SORT, SEND]],
    ["with all selected", "a.py", `‸${TWO}‸`, [], [SORT, SEND]],
    ["with a space selected", "a.py", TWO.replace(" ", "‸ ‸"), [], [SORT, SEND]],
    ["with a statement selected", "a.py", TWO.replace(/A.*\n/, "‸$&‸"), [SORT], [SEND]],
    ["on a short string", "a.py", TWO.replace("C", "‸C"), ["utf-8"], [SORT, SEND]],
    ["on a dictionary's name", "a.py", `‸P = {\n"a": "${SORT}",\n"b": "${SEND}"}`, [SORT, SEND], []],
    [
      "on a function with two strings",
      "a.py",
      `def ‸f():\n  p = "${SORT}"\n  return ask(p, "${SEND}")`,
      [SORT, SEND],
      [],
    ],
    ["on a call with two strings", "a.js", `‸ask("${SORT}", "${SEND}")`, [SORT, SEND], []],
    ["on the name of a string that is built", "a.py", `‸P = "${SORT}" + city`, [], []],
    ["on the key of an object", "a.json", `{‸"tool": {\n"a": "${SORT}",\n"b": "${SEND}"}}`, [SORT, SEND], []],
    [
      "on a function with a docstring and a string",
      "a.py",
      `def ‸f():\n  "${SORT}"\n  return "${SEND}"`,
      [SORT, SEND],
      [],
    ],
    [
      "on a list of messages",
      "a.py",
      `ask(‸[\n  ("system", "${SORT}"),\n  ("user", "${SEND}"),\n])`,
      [SORT, SEND],
      [],
    ],
    ["on a line with no string in a function", "a.py", `def f():\n  "${SORT}"\n  x‸ = 1`, [], [SORT]],
    ["on a table's header", "a.toml", `[ag‸ent]\np = "${SORT}"`, [], [SORT]],
    ["in an empty source file", "a.py", "‸", [], []],
    ["in a language that can't be read", "a.swift", `let p = "Sort ‸each parcel."`, [], []],
    ["with a name selected there", "a.swift", `let ‸prompt‸ = "${SORT}"`, [], []],
    ["in a script with no extension", "bin/ask", `#!/bin/sh\nask "Sort ‸each parcel."`, [], []],
    ["in a build file", "Dockerfile", `ENV P="Sort ‸each parcel."`, [], []],
  ];
  for (const [name, file, source, near, others] of cases) {
    it(name, async () => {
      const pointed = await pointedAt(file, source);
      assert.deepEqual(
        [
          pointed.sure,
          pointed.problem,
          ...[pointed.near, pointed.others].map((all) => all.map(({ text }) => text)),
        ],
        [undefined, undefined, near, others],
      );
    });
  }

  for (const [file, source, cause] of [
    ["a.ts", 'const p = "a" + "b‸" + name;', /line 1: this string is only a part of one that is built/],
    ["a.py", `x = 1\n‸P = "${SORT}" it"`, /line 2: the file doesn't parse/],
    ["a.swift", `let p = "‸${SORT}‸"`, /may be inside a string.*only in Python/],
    ["a.json", '{‸"a": 1,,}', /not valid JSON/],
  ] as const) {
    it(`or told that ${cause.source}`, async () => {
      const { sure, problem } = await pointedAt(file, source);
      assert.equal(sure, undefined);
      assert.match(problem?.message ?? "", cause);
    });
  }
});

describe("no question is asked of", () => {
  for (const file of [
    "a.md",
    "a.txt",
    "a.rst",
    "a.j2",
    "a.liquid",
    "a.prompty",
    ".cursorrules",
    "v1.2/system",
  ]) {
    it(`${file}, which is taken whole`, async () => {
      for (const source of [SORT, `‸${SORT}`, `‸${SORT}‸`])
        assert.equal((await pointedAt(file, source)).text, SORT);
    });
  }

  const cases: [name: string, file: string, source: string][] = [
    ["the text below a header", "SKILL.md", `---\n‸name: sort\n---\n${SORT}`],
    ["the text below a header that is not YAML", "a.mdc", `‸---\nglobs: *.ts\na: b: c\n---\n${SORT}`],
    ["a system message", "a.prompt.yml", `‸model: m\nmessages:\n  - role: system\n    content: ${SORT}\n`],
    ["a selection of prose", "a.md", `# Notes\n‸${SORT}‸\n`],
    ["a selection in code that has no string", "a.py", `x = 1\n# ‸${SORT}‸\n`],
    ["whole lines of code in a language that can't be read", "a.swift", `let p = "a"\n‸${SORT}‸\n`],
  ];
  for (const [name, file, source] of cases)
    it(name, async () => assert.equal((await pointedAt(file, source)).text, SORT));
});
