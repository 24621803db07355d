import assert from "node:assert/strict";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { loadSyntax, syntaxNameOf } from "../../../src/requests/chooseSyntax";
import { dedenterAfter } from "../../../src/requests/dedent";
import { PromptTemplate } from "../../../src/requests/promptTemplate";

const ROW = {
  input: "lamp",
  expected: "air",
  vip: true,
  none_yet: [],
  tags: ["a", "it's"],
  guest: { name: "Zoë <z>", age: 3, seat: null },
  items: '[{"name": "pan"}, {"name": "pot"}]',
  code: "{{ expected }} {% if vip %}x{% endif %}",
};

async function templateFor(text: string, file = "prompt.md") {
  const syntax = await loadSyntax(syntaxNameOf(file, text));
  const row = { id: "r", value: ROW, file: "rows.json", line: 2 };
  const template = new PromptTemplate([row], DEFAULT_COLUMNS, { depot: "Leeds" }, { syntax });
  template.check(text);
  return { template, sent: template.messagesFor(text, row)[0].content };
}

describe("a Jinja template is rendered as Python renders it:", () => {
  const cases: [string, string][] = [
    ["{% if vip %}A{% else %}B{% endif %}{# a note #}", "A"],
    ["a\n{% if vip %}\n  b\n{% endif %}\nc\n", "a\n\n  b\n\nc"],
    [
      "a\n{%- for item in items %}\n{{ loop.index }}. {{ item.name | upper }}\n{%- endfor %}",
      "a\n1. PAN\n2. POT",
    ],
    ["{{ guest.name }} at {{ depot }}", "Zoë <z> at Leeds"],
    ["{{ vip }} {{ tags }} {{ guest }}", `True ['a', "it's"] {'name': 'Zoë <z>', 'age': 3, 'seat': None}`],
    ["{% for key, value in guest.items() %}{{ key }};{% endfor %}", "name;age;seat;"],
    ["{% raw %}{{ kept }}{% endraw %} {{ 6 / 2 }}", "{{ kept }} 3.0"],
    ["{% set who = guest.name %}{{ who }}{{ note | default('!') }}", "Zoë <z>!"],
    ["{% if note is defined %}{{ note }}{% endif %}{{ tags | join(', ') }}", "a, it's"],
    [
      "{% for tag in tags if tag != 'a' %}{{ tag }}{% endfor %}{% for one in guest.pets %}x{% else %}!{% endfor %}",
      "it's!",
    ],
    ["{{ code }}", ROW.code],
    ["a\r\n{% if vip %}b\r\n{% endif %}c", "a\nb\nc"],
    ["[{{ guest.constructor | default('') }}{{ input.constructor | default('') }}]", "[]"],
  ];
  for (const [text, sent] of cases)
    it(JSON.stringify(text), async () => assert.equal((await templateFor(text, "a.j2")).sent, sent));
});

describe("a Mustache template is rendered:", () => {
  const cases: [string, string][] = [
    ["{{#vip}}A{{/vip}}{{^none_yet}}B{{/none_yet}}{{! a note }}", "AB"],
    ["{{#items}}\n- {{name}} for {{depot}}\n{{/items}}\n", "- pan for Leeds\n- pot for Leeds\n"],
    ["{{#tags}}{{.}} {{/tags}}{{guest.name}} {{{guest.name}}}", "a it's Zoë &lt;z&gt; Zoë <z>"],
    ["{{#guest}}[{{constructor}}{{expected}}]{{/guest}}", "[]"],
  ];
  for (const [text, sent] of cases)
    it(JSON.stringify(text), async () => assert.equal((await templateFor(text)).sent, sent));
});

describe("a template is refused before any call", () => {
  const cases: [why: string, text: string, RegExp][] = [
    [
      "where it prints a name that nothing fills",
      "{% if vip %}{{ essay }}{% endif %}",
      /Nothing fills the placeholder \{\{ essay/,
    ],
    [
      "where a condition reads the answer",
      "{% if expected == 'air' %}Fly.{% endif %}",
      /would show the model the answer/,
    ],
    [
      "where it is not valid",
      "{% if vip %}A",
      /can't be read as a jinja template: it ends before a block .* set the task's template to "plain"/,
    ],
    ["where it takes in another file", "{% include 'other.j2' %}", /jinja template: .*include/],
    ["where it has a filter that we lack", "{{ input | wordwrap(9) }}", /rows\.json, line 2: .*wordwrap/],
    ["where it has a partial", "{{#vip}}{{> other}}{{/vip}}", /the partial other/],
    ["where it is Handlebars", "{{#if vip}}A{{/if}}", /can't be read as a mustache template/],
  ];
  for (const [why, text, message] of cases) it(why, () => assert.rejects(templateFor(text), message));
});

describe("a template", () => {
  it("names what its logic reads, and nothing fills", async () => {
    const text = "{% for line in notes %}{{ line }}{% endfor %}";
    const [warning] = (await templateFor(text)).template.warningsFor(text, []);
    assert.equal(warning, "No column or variable fills {{ notes }}, so the template finds nothing there.");
  });

  it("refuses a proposal that is no longer valid", async () => {
    const { template } = await templateFor("{% if vip %}A{% endif %}");
    assert.equal(template.faultOf("{% if vip %}B{% endif %}"), undefined);
    assert.match(template.faultOf("Sort {{ ticket }}")!, /^Nothing fills the placeholder \{\{ ?ticket/);
    assert.match(template.faultOf("{% endif %}B{% if vip %}")!, /^The proposal is not a valid template: /);
  });

  for (const text of ["Use {{input}} and 100% {braces}.", "Tag it {#1} or {{a|}}.", 'As {{"a": 1}}.'])
    it(`is plain where it has no logic: ${text}`, () =>
      assert.equal(syntaxNameOf("prompt.md", text), "plain"));
});

describe("a string loses its margin", () => {
  const text = "\n    Sort it.\n      Be brief.\n\n    End.\n  ";
  const cases: [code: string, sent: string][] = [
    ["const P = dedent", "Sort it.\n  Be brief.\n\nEnd."],
    ["P = inspect.cleandoc(\n  ", "Sort it.\n  Be brief.\n\nEnd."],
    ["let p = indoc! {", "Sort it.\n  Be brief.\n\nEnd.\n"],
    ["const no_dedent = ", text],
  ];
  for (const [code, sent] of cases)
    it(`as the program takes it off, after ${JSON.stringify(code)}`, () =>
      assert.equal(dedenterAfter(code)(text), sent));
});
