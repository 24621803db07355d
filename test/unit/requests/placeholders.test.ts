import assert from "node:assert/strict";
import { fillPlaceholders, placeholdersIn } from "../../../src/requests/placeholders";

const VALUES = new Map(Object.entries({ lang: "Welsh", größe: "6", "user.name": "$& {lang}", blank: "" }));

describe("placeholders", () => {
  const cases: [text: string, written: string[], filled: string][] = [
    ["{{lang}}, {lang}, ${lang}", ["{{lang}}", "{lang}", "${lang}"], "Welsh, Welsh, Welsh"],
    ["{{ größe }}{{blank}}", ["{{ größe }}", "{{blank}}"], "6"],
    ["{{user.name}}", ["{{user.name}}"], "$& {lang}"],
    ["${{größe}}", ["{{größe}}"], "$6"],
    ["{{first name}}", ["{{first name}}"], "{{first name}}"],
    ["{other} ${HOME} { lang }", [], "{other} ${HOME} { lang }"],
    ['{{"a": 1}} {{}} {0} {', [], '{{"a": 1}} {{}} {0} {'],
    ['{"to": {lang}}', ["{lang}"], '{"to": Welsh}'],
  ];
  for (const [text, written, filled] of cases) {
    it(`finds and fills ${text}`, () => {
      const found = placeholdersIn(text, (name) => VALUES.has(name));
      assert.deepEqual(
        found.map((placeholder) => placeholder.written),
        written,
      );
      assert.equal(
        fillPlaceholders(text, (name) => VALUES.get(name)),
        filled,
      );
    });
  }
});
