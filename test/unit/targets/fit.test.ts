import assert from "node:assert/strict";
import fc from "fast-check";
import { fitted } from "../../../src/targets/fit";
import { loneMarkIn, withMarksDoubled, withMarksSingle } from "../../../src/targets/marks";
import { stringIn } from "../../support/literals";

const ADDED = ' As {"a": {"b": 1}}, 5% or $5.';
const BRACES = ' As {{"a": {{"b": 1}}}}, 5% or $5.';
const PERCENT = ' As {"a": {"b": 1}}, 5%% or $5.';

describe("a proposal is escaped for what fills its string:", () => {
  const cases: [setting: string, source: string, added: string][] = [
    ["a.py#c.system", 'c = ChatPromptTemplate.from_messages([("system", "Hi."), ("human", "{q}")])', BRACES],
    ["a.py#P", 'P = "Hi."\nc = ChatPromptTemplate.from_messages([("system", P)])', BRACES],
    ["a.py#P", 'P = "Hi."\nc = PromptTemplate(template=P, input_variables=[])', BRACES],
    ["a.py#P", 'P = PromptTemplate.from_template(f"Hi {name}, {{q}}.")', BRACES],
    ["a.py#P", 'P = "Hi."\nask(P.format())', BRACES],
    ["a.py#A.p", 'class A:\n  p = "Hi."\n  def f(self):\n    return self.p.strip().format()', BRACES],
    ["a.py#P.a", 'P = {"a": "Hi."}\nask(P["a"].format())', BRACES],
    ["a.py#P", 'P = "Hi {name}."', BRACES],
    ["a.ts#p", "const p = PromptTemplate.fromTemplate(`Hi ${name}, {q}.`);", BRACES],
    ["a.ts#P", 'const P = "Hi.";\nChatPromptTemplate.fromMessages([["system", P]]);', BRACES],
    ["a.cs#P", 'var P = string.Format("Hi {0}.", a);', BRACES],
    ["a.yaml#p", "p: 'Hi {name}, as {{\"a\": 1}}.'", BRACES],
    ["a.txt", 'Hi {name}, as {{"a": 1}}.', BRACES],
    ["a.py#P", 'P = "Hi %(name)5s."\nask(P % values)', PERCENT],
    ["a.go#P", 'package a\nconst P = "Hi %x."\nvar q = fmt.Sprintf(P, 1)\n', PERCENT],
    ["a.java#P", 'class A { String P = "Hi %1$s.".formatted(a); }', PERCENT],
    ["a.kt#P", 'val P = "Hi %s.".format(a)\n', PERCENT],
    ["a.rb#P", 'P = "Hi %{name}." % values', PERCENT],
    ["a.php#P", "<?php $P = 'Hi %2$s.'; echo sprintf($P, 1, 2);", PERCENT],
    [
      "a.py#P",
      'from string import Template\nP = Template("Hi $name.")\nP.substitute(name=1)',
      ' As {"a": {"b": 1}}, 5% or $$5.',
    ],
    ["a.py#P", 'P = "Hi."', ADDED],
    ["a.py#P", 'P = f"Hi {name}."', ADDED],
    ["a.py#P", 'P = "Hi {name}."\nask(P.replace("{name}", a))', ADDED],
    ["a.py#c.system", 'c = ChatPromptTemplate.from_messages([SystemMessage(content="Hi {a}.")])', ADDED],
    ["a.py#P", 'P = PromptTemplate.from_template("Hi.", template_format="jinja2")', ADDED],
    ["a.py#instruction", 'a = LlmAgent(instruction="Hi {name}.")', ADDED],
    ["a.md", "Hi {name}.", ADDED],
  ];
  for (const [setting, source, added] of cases)
    it(JSON.stringify(source), async () => {
      const string = await stringIn(setting, source);
      const text = fitted(string, string.text + ADDED);
      assert.equal(text, string.text + added);
      assert.equal(fitted(string, text), text);
      assert.equal(string.read(string.write(text)).text, text);
    });

  it("and one that is not, as an older run's, is never written", async () => {
    const { write } = await stringIn("a.py#P", 'P = PromptTemplate.from_template("Hi.")');
    assert.throws(() => write(ADDED), /would fail on the new text's lone \{\. Nothing was written/);
  });

  it("whatever marks it has", () => {
    const parts = fc.array(fc.constantFrom("{", "}", "%", "$", " ", "a", "{x}", "%s", "$x ", '"'));
    const seed = { text: "{x} %s $x", interpolations: [] };
    const property = fc.property(
      fc.constantFrom("braces", "percent", "dollar" as const),
      parts,
      (marks, parts) => {
        const text = withMarksDoubled(marks, seed, parts.join(""));
        assert.equal(loneMarkIn(marks, { text, interpolations: [] }), undefined);
        assert.equal(withMarksDoubled(marks, seed, text), text);
        if (!/([{}%$])\1/.test(parts.join(""))) assert.equal(withMarksSingle(marks, text), parts.join(""));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("new lines stand as their neighbours do:", () => {
  const LONG = "Then weigh it with care, and say which of the three vans should take it today.";
  // Each case is a file, what the model does to its text, and the file that results.
  const cases: [
    name: string,
    setting: string,
    source: string,
    edit: [string | RegExp, string],
    result: string,
  ][] = [
    [
      "in an indented string",
      "a.py#p",
      'def f():\n    p = """\n    One.\n    Two.\n    """\n',
      ["One.", "First.\nNew:\n  - a"],
      'def f():\n    p = """\n    First.\n    New:\n      - a\n    Two.\n    """\n',
    ],
    [
      "where the model dropped all indentation",
      "a.js#p",
      "const p = `One.\n  Two.\n  Three.`;",
      [/Two[^]*/, "2.\nNew:\n  - a\nOther.\nEnd."],
      "const p = `One.\n  2.\n  New:\n    - a\n  Other.\n  End.`;",
    ],
    [
      "but not as a list's items",
      "a.py#p",
      'p = """Rules:\n  - a"""',
      ["a", "a\nEnd."],
      'p = """Rules:\n  - a\nEnd."""',
    ],
    [
      "in a docstring",
      "a.py#f",
      'def f(a):\n    """Weighs it.\n\n    Args:\n        a: A parcel.\n    """\n',
      ["it.\n\nArgs:\n    a: A parcel.", 'it.\nIn "g".\n\nArgs:\n    a: A\\b.'],
      'def f(a):\n    """Weighs it.\n    In "g".\n\n    Args:\n        a: A\\\\b.\n    """\n',
    ],
    [
      "in a docstring of one line",
      "a.py#f",
      'def f():\n  """One."""\n',
      ["One.", "One.\n\nTwo."],
      'def f():\n  """One.\n\n  Two.\n  """\n',
    ],
    [
      "in a docstring whose later lines are all indented",
      "a.py#f",
      'def f():\n  """One."""\n',
      [".", ":\n  - a"],
      'def f():\n  """\n  One:\n    - a\n  """\n',
    ],
    [
      "in Kotlin",
      "a.kt#p",
      'val p = """\n    |One.\n""".trimMargin()\n',
      [".", ".\n$a"],
      `val p = """\n    |One.\n    |\${'$'}a\n""".trimMargin()\n`,
    ],
    [
      "in PHP",
      "a.php#p",
      "<?php $p = <<<T\n  One $a.\n  T;\n",
      [".", ".\n$b"],
      "<?php $p = <<<T\n  One $a.\n  \\$b\n  T;\n",
    ],
    [
      "in a folded block",
      "a.yml#p",
      "p: >\n  Sort each parcel by its town, and by\n  its street.\n",
      ["street.", `street. ${LONG}`],
      "p: >\n  Sort each parcel by its town, and by\n  its street. Then weigh it with care,\n  and say which of the three vans\n  should take it today.\n",
    ],
    [
      "in a plain scalar that is wrapped",
      "a.yml#p",
      "p: Sort each parcel by its town, and by\n  its street.\n",
      ["street.", `street. ${LONG}`],
      "p: Sort each parcel by its town, and by\n  its street. Then weigh it with care,\n  and say which of the three vans\n  should take it today.\n",
    ],
    [
      "in joined pieces",
      "a.py#p",
      'p = (\n  "Sort each parcel by its town, and then by "\n  "its street."\n)',
      ["street.", `street. ${LONG}`],
      'p = (\n  "Sort each parcel by its town, and then by "\n  "its street. Then weigh it with care, and "\n  "say which of the three vans should take "\n  "it today."\n)',
    ],
  ];
  for (const [name, setting, source, [old, next], result] of cases)
    it(name, async () => {
      const string = await stringIn(setting, source);
      assert.equal(
        string.write(
          fitted(
            string,
            string.text.replace(old, () => next),
          ),
        ),
        result,
      );
    });
});
