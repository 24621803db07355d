import assert from "node:assert/strict";
import nunjucks from "nunjucks";
import { NunjucksTemplate } from "../../../src/requests/nunjucks/nunjucks";
import { PromptfooPrompt } from "../../../src/requests/promptfooPrompt";

const VARS = {
  name: "Ada <b>",
  count: 3,
  none: null,
  empty: [],
  tags: ["b", "a"],
  guest: { name: "Bo", vip: true },
  orders: [
    { id: 2, items: ["pan"] },
    { id: 1, items: [] },
  ],
};

describe("promptfoo's template language", () => {
  const engine = new nunjucks.Environment(null, { autoescape: false });
  const templates = [
    "{{name}} {{ count }} {{none}}{{missing}}{{missing.deep}} {{tags}} {{guest}} {{guest.vip}} {{guest['name']}}",
    "{% if empty %}kept{% endif %}{% if none %}a{% elif count > 2 and name %}b{% else %}c{% endif %}",
    "{% for o in orders %}{{loop.index}}/{{loop.length}}:{{o.id}}{{ ',' if not loop.last }}{% endfor %}",
    "{% for key, value in guest %}{{key}}={{value}};{% endfor %}{% for x in missing %}a{% else %}b{% endfor %}",
    "{% for o in orders %}{% for i in o.items %}{{i}}{% endfor %}{{loop.index0}}{% endfor %}",
    "{% set sum = 0 %}{% for o in orders %}{% set sum = sum + o.id %}{% set own = 1 %}{% endfor %}{{sum}}{{own}}",
    "{% set block %}a {{count}}{% endset %}{{ block | upper }}",
    "a \n {%- if true -%} \n b {# note #}\n{% endif %}\n{% raw %}{{name}}{% endraw %}",
    "{{ guest | dump }} {{ tags | sort | join('+') }} {{ name | truncate(4) }} {{ missing | default('d') }}",
    "{{ orders | sort(attribute='id') | dump(1) }} {{ name | escape }} {{ 2.567 | round(1) }} {{ tags | length }}",
    "{{ 'a' in tags }} {{ 'vip' in guest }} {{ 'x' not in name }} {{ missing is defined }} {{ 9 is divisibleby(3) }}",
    "{{ count == '3' }} {{ count === '3' }} {{ (count + 1) * 2 % 5 }} {{ -count ~ name }} {{ none or 'x' }} {{ tags.length }}",
    "{{ { a: [1, count] } | dump }} {{ not count == 4 }} {{ 12 / 2 % 4 * 3 }}",
  ];
  for (const text of templates)
    it(`gives what Nunjucks does for ${JSON.stringify(text)}`, () => {
      assert.equal(new NunjucksTemplate(text).render(VARS), engine.renderString(text, VARS));
    });

  it("knows the names that come from outside", () => {
    const text = "{% set a = b %}{% for c in d %}{{a}}{{c.e}}{{loop.index}}{{f | join(g)}}{% endfor %}";
    assert.deepEqual(new NunjucksTemplate(text).names, ["b", "d", "f", "g"]);
  });

  const refused: [string, RegExp][] = [
    ["{{ name.toUpperCase() }}", /the call of toUpperCase\(\) is not supported/],
    ["{% if false %}{{ range(3) }}{% endif %}", /the call of range\(\)/],
    ["{% include 'other.txt' %}", /include is not supported/],
    ["{{ name | shout }}", /the filter shout/],
    ["{% if name %}", /endif/],
  ];
  for (const [text, cause] of refused)
    it(`refuses ${text}`, () => assert.throws(() => new NunjucksTemplate(text), cause));

  it("shows nothing that a value inherits", () => {
    assert.equal(new NunjucksTemplate("{{name.constructor}}{{toString}}").render(VARS), "");
  });
});

describe("a promptfoo prompt", () => {
  const sent = (raw: string, vars = {}) => new PromptfooPrompt(raw).messagesFor(vars);
  const user = (content: string) => ({ role: "user", content });

  it("is a user message, whose variables lose a last line break and may name each other", () => {
    const vars = { a: "one {{b}}\n", b: "two", c: "{{unknown}}" };
    assert.deepEqual(sent("{{a}}, {{c}}", vars), [user("one two, {{unknown}}")]);
  });

  it("is no template where a tag stays open", () => {
    assert.deepEqual(sent("{{a}} and {{", { a: "x" }), [user("{{a}} and {{")]);
  });

  it("as JSON needs no escapes, and keeps a last assistant turn", () => {
    const prefill = { role: "assistant", content: "So" };
    assert.deepEqual(sent(JSON.stringify([user("{{a}}"), prefill]), { a: '"x"\ny' }), [
      user('"x"\ny'),
      prefill,
    ]);
  });

  it("may become a list of messages only once it is filled", () => {
    assert.deepEqual(sent('[{"role": "user", "content": {{ a | dump }}}]', { a: "x" }), [user("x")]);
    assert.deepEqual(sent("- role: user\n  content: {{a}}", { a: "x" }), [user("x")]);
    assert.throws(
      () => sent('[{"role": "user", "content": {{a}}}]', { a: "x" }),
      /no valid list of messages/,
    );
  });
});
