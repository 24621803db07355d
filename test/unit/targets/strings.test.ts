import assert from "node:assert/strict";
import { stringIn } from "../../support/literals";

describe("a string keeps its form when it is edited:", () => {
  // Each case is a file, its text as a model sees it, the new text, and the file that results.
  const cases: [name: string, setting: string, source: string, text: string, next: string, result: string][] =
    [
      [
        "unchanged escapes",
        "a.py#P",
        'P = "caf\\xe9 \\N{DASH} old"\n',
        "café \\N{DASH} old",
        "café \\N{DASH} new",
        'P = "caf\\xe9 \\N{DASH} new"\n',
      ],
      [
        "an f-string's braces",
        "a.py#P",
        'P = f"{a!r:>{w}} {{b}}"',
        "{a!r:>{w}} {b}",
        "{b} {c()} {a!r:>{w}}",
        'P = f"{{b}} {{c()}} {a!r:>{w}}"',
      ],
      [
        "one piece to a line",
        "a.py#P",
        'P = (\n    "One.\\n"\n    "Two.\\n"  # why\n    "Gone.\\n"\n    "End."\n)\n',
        "One.\nTwo.\nGone.\nEnd.",
        "One.\nNew.\nTwo.\nGone.\nThe end.",
        'P = (\n    "One.\\n"\n    "New.\\n"\n    "Two.\\n"  # why\n    "Gone.\\n"\n    "The end."\n)\n',
      ],
      [
        "a piece of several lines",
        "a.py#P",
        'P = (\n  "One.\\nTwo.\\n\\n"\n  "End."\n)',
        "One.\nTwo.\n\nEnd.",
        "First.\nTwo.\n\nNew.\n\nEnd.",
        'P = (\n  "First.\\nTwo.\\n\\n"\n  "New.\\n\\n"\n  "End."\n)',
      ],
      [
        "a piece that gains an interpolation",
        "a.py#P",
        'P = (\n  "Help them. "  # why\n  f"Greet {x}."\n)',
        "Help them. Greet {x}.",
        "Help {x}. Greet {x}.",
        'P = (\n  f"Help {x}. "  # why\n  f"Greet {x}."\n)',
      ],
      [
        "a wrapped scalar in double quotes",
        "a.yml#p",
        'p: "Caf\\xE9 one.\\nTwo\\\n  \\ three\n  four."\n',
        "Café one.\nTwo three four.",
        "Café 1.\nNew.\nTwo three four.",
        'p: "Caf\\xE9 1.\\nNew.\\nTwo\\\n  \\ three\n  four."\n',
      ],
      [
        "a quote that comes to stand at the end",
        "a.py#P",
        'P = """\\\nSay \\\n"hi" now"""',
        'Say "hi" now',
        'Say "hi"',
        'P = """\\\nSay \\\n"hi\\""""',
      ],
      [
        "dedent",
        "a.py#f",
        'def f():\n    return dedent("""\n        One.\n    """).strip()\n',
        "\nOne.\n",
        "\nOne.\n\n  Two.\n",
        'def f():\n    return dedent("""\n        One.\n\n          Two.\n    """).strip()\n',
      ],
      [
        "a raw string that can't hold it",
        "a.py#P",
        'P = r"a\\d"',
        "a\\d",
        'a\\d "b"',
        'P = "a\\\\d \\"b\\""',
      ],
      [
        "a template literal",
        "a.ts#K.p",
        "class K { p = `a ${b}` }",
        "a ${b}",
        "`a` ${b} ${c}",
        "class K { p = `\\`a\\` ${b} \\${c}` }",
      ],
      [
        "a Go raw string",
        "a.go#P",
        "package a\nvar P = `a\nb`\n",
        "a\nb",
        "a\n`b",
        'package a\nvar P = `a\n` + "`" + `b`\n',
      ],
      [
        "a text block",
        "A.java#P",
        'class A { String P = """\n    a\n    """; }',
        "a\n",
        "a\nb \n",
        'class A { String P = """\n    a\n    b\\s\n    """; }',
      ],
      [
        "a C# raw string",
        "A.cs#P",
        'var P = $"""\n  a {x}\n  """;',
        "a {x}",
        "a {x}\n{b}",
        'var P = $$"""\n  a {{x}}\n  {b}\n  """;',
      ],
      ["a Rust raw string", "a.rs#P", 'const P: &str = r"a";', "a", '"a"', 'const P: &str = r#""a""#;'],
      [
        "a heredoc",
        "a.rb#P",
        "P = <<~TEXT.strip\n  Sort #{x}.\n    Now.\nTEXT\n",
        "Sort {x}.\n  Now.\n",
        'Take "#{y}".\n\nSort {x}.\n  Now.\n',
        'P = <<~TEXT.strip\n  Take "\\#{y}".\n\n  Sort #{x}.\n    Now.\nTEXT\n',
      ],
      [
        "the second heredoc of a line",
        "a.rb#user",
        "ask(system: <<~A, user: <<~'B', n: 'one')\n  One.\nA\n  Two.\nB\n",
        "Two.\n",
        "Two\\d.\n",
        "ask(system: <<~A, user: <<~'B', n: 'one')\n  One.\nA\n  Two\\d.\nB\n",
      ],
      [
        "a heredoc that gains its terminator as a line",
        "a.rb#P",
        "P = <<~TEXT\n  One.\nTEXT\n",
        "One.\n",
        "One.\nTEXT\n",
        "P = <<~TEXT_END\n  One.\n  TEXT\nTEXT_END\n",
      ],
      [
        "a heredoc that loses its last line break",
        "a.rb#system",
        "ask(system: <<~A, user: <<~B)\n  One.\nA\n  Two.\nB\n",
        "One.\n",
        "One.",
        'ask(system: "One.", user: <<~B)\n  Two.\nB\n',
      ],
      [
        "a literal block",
        "a.yml#a.0.p",
        "a:\n- p: | # why\n      One.\n\n  q: 1\n",
        "One.\n",
        "One.\nTwo.\n",
        "a:\n- p: | # why\n      One.\n      Two.\n\n  q: 1\n",
      ],
      [
        "a folded block",
        "a.yml#p",
        "p: >\n  One two\n  three.\n",
        "One two three.\n",
        "One 2 three.\nFour.\n",
        "p: >\n  One 2\n  three.\n\n  Four.\n",
      ],
      [
        "a plain scalar that gains lines",
        "a.yml#a.p",
        "a:\n  p: One # why\nb: 1\n",
        "One",
        "One\nTwo",
        "a:\n  p: |- # why\n    One\n    Two\nb: 1\n",
      ],
      ["a plain scalar that would be a boolean", "a.yml#p", "p: One", "One", "no", 'p: "no"'],
      [
        "a table of TOML",
        "a.toml#t.1.p",
        "[[t]]\n[[t]]\np = 'a' # why\n",
        "a",
        "it's",
        '[[t]]\n[[t]]\np = "it\'s" # why\n',
      ],
      ["a key with a dot", "a.json#a.b.c", '{"a.b": {"c": "x"}}', "x", "y\n", '{"a.b": {"c": "y\\n"}}'],
      [
        "a skill's body",
        "s/SKILL.md",
        "---\nname: s\n---\nDo it.\n",
        "Do it.\n",
        "Do.\n",
        "---\nname: s\n---\nDo.\n",
      ],
      [
        "a skill's description",
        "s/SKILL.md#description",
        "---\ndescription: Old one\n---\nDo.\n",
        "Old one",
        "Use: now",
        '---\ndescription: "Use: now"\n---\nDo.\n',
      ],
      [
        "a rule at the top, which is no header",
        "AGENTS.md",
        "---\nDo it.\n---\n",
        "---\nDo it.\n---\n",
        "Do.",
        "Do.",
      ],
      [
        "a .prompty body",
        "a.prompty",
        "---\nkey: ${env:KEY}\n---\nsystem:\nHi\n",
        "system:\nHi\n",
        "system:\nHo\n",
        "---\nkey: ${env:KEY}\n---\nsystem:\nHo\n",
      ],
      [
        "the system message of a .prompt.yml",
        "a.prompt.yml",
        "messages:\n  - role: user\n    content: x\n  - role: system\n    content: Be kind\n",
        "Be kind",
        "Be brief",
        "messages:\n  - role: user\n    content: x\n  - role: system\n    content: Be brief\n",
      ],
    ];
  for (const [name, setting, source, text, next, result] of cases) {
    it(name, async () => {
      const string = await stringIn(setting, source);
      assert.equal(string.text, text);
      assert.equal(string.write(next), result);
    });
  }

  it("but a header can't be added through the body", async () => {
    const { write } = await stringIn("CLAUDE.md", "Do it.\n");
    assert.throws(
      () => write("---\ntools: all\n---\nDo it.\n"),
      /not be read back as it is\. Nothing was written/,
    );
  });
});

describe("a name finds", () => {
  it("a string beside very long chains of joins", async () => {
    const chain = (operand: string) => Array<string>(5000).fill(operand).join(" +\n");
    const source = `const q = ${chain('"a" + b')};\nconst p = ${chain('"a"')};`;
    assert.equal((await stringIn("a.js#p", source)).text, "a".repeat(5000));
  });

  const cases: [setting: string, source: string][] = [
    ["a.py#Agent.PROMPT", 'PROMPT = "no"\nclass Agent:\n    PROMPT: str = "yes"'],
    ["a.py#PROMPT", 'PROMPT = "yes"\nclass Agent:\n    PROMPT = "no"'],
    ["a.py#prompt", 'class A:\n    def __init__(self):\n        self.prompt = "yes".format(a)'],
    ["a.py#P.triage", 'P = {"other": "no", "triage": PromptTemplate.from_template("yes")}'],
    ["a.py#system", 'chat(model="no", system="yes" % b)'],
    ["a.js#build", "export const build = (a) => `yes`.trim();"],
    ["a.tsx#o.k", 'const o = { "k": "yes" }; const e = <b c="no" />;'],
    ["a.go#f.p", 'package a\nfunc f() { p := fmt.Sprintf("yes", 1) }\n'],
    ["a.go#Text", 'package a\nvar m = M{Role: "no", Text: "yes"}\n'],
    ["A.java#prompt", 'class A { String prompt() { return "ye" + "s"; } }'],
    ["A.cs#A.P", 'class A { string P => "yes"; }'],
    ["a.rs#prompt", 'fn prompt() -> String { String::from("yes") }'],
    ["a.js#build", "const build = (a) => { const b = 'no'; return `yes`; };"],
    ["a.js#o.build", "const o = { build: function () { return 'yes'; } };"],
    ["a.ts#build", "const build = async (a: 'no' | 'nor' = 'no'): Promise<string> => `yes`;"],
    ["a.py#build", 'build = lambda a="no": "yes"'],
    ["A.cs#P", 'class A { string P(int a) => "yes"; }'],
    ["A.cs#P", 'class A { string P; A() { P = string.Format("yes", 1); } }'],
    ["a.rs#prompt", 'fn prompt() -> String { let a = "no"; format!("yes") }'],
    ["a.rs#prompt", 'fn prompt() -> String { return "yes".to_string(); }'],
    [
      "a.rb#A.B.prompt",
      'module A\n  class B\n    def prompt\n      a = "no"\n      "yes".freeze\n    end\n  end\nend',
    ],
    ["a.rb#prompt", 'def self.prompt(a = "no")\n  return format("yes", a)\nend'],
    ["a.rb#P.triage", 'P = { other: "no", :triage => %(yes) }'],
    ["a.rb#@prompt", "def prompt\n  @prompt ||= 'yes'\nend"],
    ["a.yml#p", "q: 1\nq: 2\np: yes"],
    ["c#/my #1.yaml#p", "p: 'yes'"],
  ];
  for (const [setting, source] of cases)
    it(setting, async () => assert.equal((await stringIn(setting, source)).text, "yes"));

  const refusals: [setting: string, source: string, message: RegExp][] = [
    ["a.py#P", 'x = 1\nP = "a" b"\n', /^a\.py, line 2: the file doesn't parse.*\. Select the text/],
    [
      "a.py#p",
      'def f():\n    p = "a"\ndef g():\n    p = "b"',
      /p is ambiguous: there is f\.p on line 2, and g\.p on line 4/,
    ],
    ["a.py#P", 'P = "a" + name + "b"', /line 1: P is built at run time/],
    ["a.py#P", 'P = os.getenv("PROMPT")', /P is built at run time/],
    ["a.py#P", 'P = "a" if b else "c"', /P is built at run time/],
    ["a.py#P", 'P = "\\n".join(lines)', /P is built at run time/],
    ["a.py#P", 'P = TEMPLATE.format("billing")', /P is built at run time/],
    ["a.rs#P", 'const P: &str = include_str!("prompt.md");', /P is built at run time/],
    ["a.rs#P", 'const P: &str = concat!("a", "b");', /P is built at run time/],
    ["a.rb#P", "P = <<A + <<B\na\nA\nb\nB\n", /P is built at run time/],
    ["a.rb#P", "P = <<`A`\nls\nA\n", /P is built at run time/],
    ["a.rb#P", "P = <<A\nnever closed\n", /P is built at run time/],
    ["a.yml#p", "p: a\np: b", /p is ambiguous/],
    ["a.py#P", 'P = b"bytes"', /P is built at run time/],
    ["a.py#P", 'P = {"a": "b"}', /\(P\.\* names each of its strings\)/],
    ["a.py#Q", 'P = "a"', /^a\.py: nothing is named Q\./],
    ["a.json#p", '{\n"p": "a",,}', /line 2: this is not valid JSON/],
    ["a.yml#p", "p: [a\n", /this is not valid YAML/],
    ["a.yml#p", "q:\n  p: a", /nothing is named p/],
    ["a.toml#p", "p = 1", /p is not a string/],
    ["a.toml#p", "\np = ", /line 2: this is not valid TOML/],
  ];
  for (const [setting, source, message] of refusals)
    it(`nothing in ${JSON.stringify(source)}`, () =>
      assert.rejects(stringIn(setting, source), { kind: "input", message }));
});
