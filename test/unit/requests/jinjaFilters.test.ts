import assert from "node:assert/strict";
import { jinja } from "../../../src/requests/jinja";

const VALUES = {
  text: "The quick brown fox, it's o'neil-SMITH",
  sizes: [3, 1, 2, 1],
  words: ["b", "A", "a"],
  items: [
    { name: "pan", price: 2.5, sold: true },
    { name: "pot", price: 10, sold: false },
  ],
  guest: { b: 1, a: [null], é: "<" },
};
const printed = (expression: string) =>
  jinja.render(`{{ ${expression} }}`, { has: (name) => name in VALUES, get: (name) => VALUES[name] });

// Each result is the one that Jinja2 3.1 gives.
describe("a Jinja expression prints what it does in Python:", () => {
  const cases = [
    ["text | truncate(20)", "The quick brown..."],
    ["text | truncate(12, true, end='…')", "The quick b…"],
    ["text | truncate(34)", "The quick brown fox, it's o'neil-SMITH"],
    ["2.5 | round", "2.0"],
    ["4.96 | round(1)", "5.0"],
    ["2.675 | round(2)", "2.67"],
    ["7 | round(1)", "7"],
    ["2.1 | round(method='ceil')", "3.0"],
    ["1250 | round(-2)", "1200"],
    ["'%05.1f%% %-3s|%+d' | format(-1.25, 'a', 7)", "-01.2% a  |+7"],
    ["'%s of %s' % (1, 'a')", "1 of a"],
    ["'-' * 3 ~ 2 * 3", "---6"],
    ["text | wordcount", "9"],
    ["text | title", "The Quick Brown Fox, It's O'neil-Smith"],
    ["text | capitalize", "The quick brown fox, it's o'neil-smith"],
    ["'<a>' | e", "&lt;a&gt;"],
    ["'xxaxx' | trim('x')", "a"],
    ["'😀' | length", "1"],
    ["note | count", "0"],
    ["note | d('x')", "x"],
    ["guest | tojson", '{"a": [null], "b": 1, "\\u00e9": "\\u003c"}'],
    ["guest.a | tojson(indent=2)", "[\n  null\n]"],
    ["text | first", "T"],
    ["'abc' | reverse", "cba"],
    ["guest | list", "['b', 'a', 'é']"],
    ["[true, none] | join(' ')", "True None"],
    ["', '.join(words)", "b, A, a"],
    ["items | join('+', attribute='name')", "pan+pot"],
    ["items | sum(attribute='price')", "12.5"],
    ["sizes | min", "1"],
    ["words | max", "b"],
    ["words | unique | list", "['b', 'A']"],
    ["sizes | batch(3, 0) | list", "[[3, 1, 2], [1, 0, 0]]"],
    ["words | map('replace', 'a', 'z') | list", "['b', 'A', 'z']"],
    ["items | map(attribute='size', default=0) | list", "[0, 0]"],
    ["sizes | select('odd') | list", "[3, 1, 1]"],
    ["sizes | reject('gt', 1) | list", "[1, 1]"],
    ["items | selectattr('price', '>', 3) | map(attribute='name') | list", "['pot']"],
    ["items | rejectattr('sold') | list | length", "1"],
    ["range(5, 0, -2) | list", "[5, 3, 1]"],
  ];
  for (const [expression, result] of cases) it(expression, () => assert.equal(printed(expression), result));

  it("and takes a table's text for the number that it holds", () =>
    assert.equal(printed("'4.96' | round(1)"), "5.0"));

  it("or says what it was given in place of a number", () =>
    assert.throws(() => printed("words | round"), /\['b', 'A', 'a'\] is no number/));
});
