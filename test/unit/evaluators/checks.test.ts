import assert from "node:assert/strict";
import { checkSchema, type Check } from "../../../src/datasets/checkSchema";
import type { ToolCall } from "../../../src/models/chatModel";
import type { Row } from "../../../src/record/row";
import { CONTAINS, EQUALS, evaluatorOf, rowOf } from "./checked";

describe("a check", () => {
  const PERSON = { type: "object", required: ["name"], properties: { age: { type: "integer" } } };
  const call = (name: string, given: object): ToolCall[] => [{ name, arguments: JSON.stringify(given) }];
  const FIND = { name: "find", arguments: { city: "Oslo", bikes: 2 } };
  const BOOK = { name: "book", arguments: { day: 3 } };
  const [FINDS, BOOKS] = [call("find", FIND.arguments), call("book", BOOK.arguments)];
  const [FIELDS, TOOL, LIST]: Check[] = [{ type: "jsonFields" }, { type: "toolCall" }, { type: "list" }];
  const LOOSE = { ...EQUALS, ignoreCase: true };
  const OPENING = "Dear rider, thank you for writing to us about the ";
  const cases: [
    Check,
    output: string | ToolCall[],
    expected: Row["value"],
    score: number,
    feedback?: RegExp,
  ][] = [
    [EQUALS, " air\n", "air ", 1],
    [EQUALS, "cafe\u0301", "café", 1],
    [EQUALS, "one\r\ntwo", "one\ntwo", 1],
    [EQUALS, "Air", "air", 0, /^Nearly: the output must be "air", with the same capitals/],
    [EQUALS, "road", "air", 0, /^Wrong: the right answer is "air"\.$/],
    [{ ...EQUALS, ignoreCase: true }, "AIR", "air", 1],
    [EQUALS, "By air.", "air", 0, /^Nearly/],
    [EQUALS, "unsafe", "safe", 0, /^Wrong/],
    [EQUALS, "10", "1", 0, /^Wrong/],
    [EQUALS, "7", "007", 0, /^Wrong/],
    [EQUALS, "", "air", 0, /^Wrong/],
    [EQUALS, '{ "b": 2, "a": 1 }', { a: 1, b: 2 }, 1],
    [{ ...EQUALS, value: "To {{input}}" }, "To Oslo", "", 1],
    [CONTAINS, "By air.", "air", 1],
    [CONTAINS, "By road.", ".*", 0, /must contain "\.\*"/],
    [{ ...CONTAINS, value: ["air", "sea"] }, "air", "", 0, /must contain "sea"\.$/],
    [{ ...CONTAINS, value: ["air", "sea"], any: true }, "air", "", 1],
    [{ ...CONTAINS, value: "refund", negate: true }, "A refund", "", 0, /must not contain "refund"/],
    [{ ...CONTAINS, value: "refund", negate: true }, "Sorry", "", 1],
    [{ type: "startsWith" }, "Dear rider", "Dear", 1],
    [{ type: "endsWith" }, "Dear rider", "Dear", 0, /must end with "Dear"/],
    [{ type: "regex" }, "2026-12\n", "^\\d{4}-\\d{2}$", 1],
    [{ type: "regex" }, "soon", "^\\d+$", 0, /must match \/\^\\d\+\$\//],
    [{ type: "number", tolerance: 0.1 }, "0.3", "0.4", 1],
    [{ type: "number", tolerance: 0.05, relative: true }, "106", "100", 0, /within 5 of 100, and gives 106/],
    [{ type: "number" }, "None", 0, 0, /has no number/],
    [{ type: "json" }, "[1]", "", 1],
    [{ type: "json" }, "```json\n{}\n```", "", 0, /^Nearly: .*no fence/],
    [{ type: "json", inText: true }, 'Here: {"a": "}"} done', "", 1],
    [{ type: "json" }, '{"a": [1],}', "", 0, /not valid JSON/],
    [{ type: "jsonSchema", value: PERSON }, '{"name": "A", "age": 3}', "", 1],
    [
      { type: "jsonSchema", value: PERSON },
      '{"age": "3"}',
      "",
      0,
      /required property 'name'; \/age must be integer/,
    ],
    [
      { type: "jsonFields" },
      '{"a": 1, "b": {"c": "y"}, "d": 0}',
      { a: 1, b: { c: "x" } },
      1 / 3,
      /b\.c must be "x", and is "y"; d was not asked for/,
    ],
    [{ type: "jsonFields", fields: ["a"] }, '{"a": 1}', '{"a": 1, "b": 2}', 1],
    [{ type: "jsonFields" }, "{}", { constructor: 1 }, 0, /constructor must be 1, and is missing/],
    [{ type: "length", max: 2 }, "🚲🚲", "", 1],
    [{ type: "length", max: 2, unit: "words" }, "a b c", "", 0, /at most 2 words, and has 3/],
    [{ type: "toolCall" }, call("find", { city: "Oslo", bikes: 2, extra: 1 }), FIND, 1],
    [
      { type: "toolCall" },
      call("find", { city: "Rome", bikes: 2 }),
      FIND,
      0.75,
      /city must be "Oslo", and is "Rome"/,
    ],
    [
      { type: "toolCall" },
      [{ name: "find", arguments: "{oops" }],
      FIND,
      0.5,
      /city must be "Oslo", and is missing/,
    ],
    [{ type: "toolCall" }, call("book", {}), "find", 0, /must call find, and called book/],
    [{ type: "toolCall", negate: true }, call("book", {}), "", 0, /must not call a tool/],

    // Words in any script
    [LOOSE, "STRASSE", "Straße", 1],
    [LOOSE, "İade", "iade", 1],
    [LOOSE, "ＡＩＲ", "air", 1],
    [LOOSE, '{"A": true}', { a: true }, 1],
    [EQUALS, "can’t", "can't", 0, /^Nearly: .*quotes/],
    [EQUALS, "答案是退款。", "退款", 0, /^Nearly: .*alone/],
    [EQUALS, `${OPENING}lamp`, `${OPENING}bell`, 0, /first differs where it has "lamp" for "bell"/],
    [EQUALS, '{"a": 1, "b": 3}', { a: 1, b: 2 }, 0, /^Wrong: b must be 2, and is 3\.$/],
    [{ ...CONTAINS, ignoreCase: true }, "ΟΔΟΣΤΡΩΜΑ", "οδος", 1],
    [CONTAINS, "An e\u2011mail in 14\u202Fdays", "e-mail in 14 days", 1],
    [{ ...CONTAINS, value: "I can't", negate: true }, "I can’t help.", "", 0, /must not contain/],
    [{ ...CONTAINS, value: "’", negate: true }, "I can't help.", "", 1],
    [{ ...CONTAINS, wholeWords: true }, "Это небезопасно", "безопасно", 0, /must contain/],
    [{ ...CONTAINS, wholeWords: true }, "In 15 days", "5", 0, /must contain/],
    [{ ...CONTAINS, wholeWords: true }, "我们会退款给你", "退款", 1],
    [{ type: "regex" }, "Привет", "^\\p{L}+$", 1],
    [{ type: "regex" }, "a-b", "^a\\-b$", 1],
    [{ type: "length", max: 2, unit: "words" }, "我们明天给你退款。", "", 0, /and has [4-6]\./],
    [{ type: "length", max: 1, unit: "words" }, "ฉันชอบกินข้าว", "", 0, /and has [34]\./],
    [{ type: "length", max: 4 }, "cafe\u0301", "", 1],

    // Several right answers
    [{ ...CONTAINS, any: true }, "It is gray.", ["grey", "gray"], 1],
    [{ ...CONTAINS, any: true }, "It is grey.", '["grey","gray"]', 1],
    [{ ...CONTAINS, any: true }, "It's not red", `['grey', "It's"]`, 1],
    [{ ...CONTAINS, any: true }, "It is grey.", "grey", 1],
    [{ ...CONTAINS, any: true }, "Red", ["grey", "gray"], 0, /Any of these would do: "grey", "gray"/],
    [{ ...CONTAINS, any: true, value: ["a", "b"], negate: true }, "b", "", 0, /must not contain "b"/],
    [CONTAINS, "Red and blue", ["blue", "green"], 0, /must contain "green"\.$/],
    [CONTAINS, "See page 1", "[1]", 0, /must contain "\[1\]"/],
    [{ ...EQUALS, any: true }, "gray", ["grey", "gray"], 1],
    [{ ...EQUALS, any: true }, "So gray", ["grey", "gray"], 0, /^Nearly: the output must be "gray"/],
    [{ ...EQUALS, any: true }, '["grey","gray"]', ["grey", "gray"], 0, /^Nearly/],
    [EQUALS, "gray", ["grey", "gray"], 0, /^Wrong/],
    [{ type: "startsWith", any: true }, "Hi there", ["Dear", "Hi"], 1],
    [{ type: "number", any: true }, "x = -2", [2, -2], 1],
    [{ ...FIELDS, any: true }, '{"a": 2}', [{ a: 1 }, { a: 2 }], 1],
    [{ ...TOOL, any: true }, BOOKS, [FIND, BOOK], 1],

    // Lists
    [LIST, "Here they are:\n- **red**\n- blue\n\nAnything else?", ["red", "blue"], 1],
    [LIST, "1. red\n2) blue.", "red, blue", 1],
    [LIST, "Tags: red, green, and blue.", "['red', 'green', 'blue']", 1],
    [LIST, '```json\n["red", 2]\n```', "red; 2", 1],
    [LIST, "红、蓝，绿。", ["红", "蓝", "绿"], 1],
    [LIST, "أحمر، أزرق", ["أحمر", "أزرق"], 1],
    [LIST, "1,200, 30", ["1,200", "30"], 1],
    [LIST, "Paris, France\nRome, Italy", ["Paris, France", "Rome, Italy"], 1],
    [LIST, "None.", "", 1],
    [LIST, "red", [], 0, /must not have "red"/],
    [LIST, "blue, red", ["red", "blue"], 0.5, /must be in the order \["red","blue"\]/],
    [{ ...LIST, ignoreOrder: true }, "blue, red", ["red", "blue"], 1],
    [{ ...LIST, ignoreOrder: true }, "red, red", ["red", "blue"], 0.5, /lacks "blue"/],

    // Fields
    [FIELDS, '{"t": ["a", "x", "c", "d"]}', { t: [..."abcd"] }, 0.75, /t lacks "b"; t must not have "x"/],
    [FIELDS, '{"t": ["b", "c", "d"]}', { t: [..."abcd"] }, 0.75, /^Wrong: t lacks "a"\.$/],
    [FIELDS, '{"t": ["b", "a"]}', { t: ["a", "b"] }, 0.5, /t must be in the order/],
    [{ ...FIELDS, ignoreOrder: true }, '{"t": ["b", "a"]}', { t: ["a", "b"] }, 1],
    [{ ...FIELDS, ignoreCase: true }, '{"t": ["A"]}', { t: ["a"] }, 1],
    [FIELDS, '{"t": [{"n": 1, "q": 3}]}', { t: [{ n: 1, q: 2 }] }, 0.5, /t\.0\.q must be 2, and is 3/],
    [FIELDS, 'Found: [{"n": 1}]', [{ n: 1 }, { n: 2 }], 0.5, /the output lacks \{"n":2\}/],
    [FIELDS, '{"a": {"b": 1, "c": 2}}', { a: { b: 1 } }, 0.5, /a\.c was not asked for/],
    [FIELDS, '{"a": 1, "b": null}', { a: 1 }, 1],
    [FIELDS, '{"a": 1}', {}, 0, /a was not asked for/],
    [FIELDS, '{"a": "1"}', { a: 1 }, 0, /a must be 1, and is "1"/],
    [FIELDS, "[1]", { a: 1 }, 0, /must be a JSON object/],
    [{ ...FIELDS, ignoreExtra: true }, '{"a": 1, "b": 2}', { a: 1 }, 1],
    [{ ...FIELDS, fields: ["a"] }, '{"a": 1, "c": 2}', { a: 1, b: 2 }, 1],
    [{ ...FIELDS, negate: true }, '{"a": 1, "b": 2}', { a: 1 }, 0, /must not have/],

    // Tool calls
    [TOOL, [...FINDS, ...call("refund", {})], FIND, 0.5, /must not call refund\(\{\}\)/],
    [TOOL, [...FINDS, ...FINDS], FIND, 0.5, /must not call find/],
    [{ ...TOOL, ignoreExtra: true }, [...FINDS, ...BOOKS], FIND, 1],
    [{ ...TOOL, value: "book", negate: true }, [...FINDS, ...BOOKS], "", 0, /must not call book/],
    [TOOL, [...BOOKS, ...FINDS], [FIND, BOOK], 1],
    [TOOL, [...BOOKS, ...FINDS], "find, book", 1],
    [TOOL, FINDS, [FIND, BOOK], 0.5, /must also call book\(\{"day":3\}\)/],
    [TOOL, FINDS, [FIND, FIND], 0.5, /must also call find/],
    [TOOL, [...FINDS, ...call("find", {})], ["find", FIND], 1],
    [TOOL, BOOKS, { role: "assistant", tool_calls: [{ type: "function", function: BOOKS[0] }] } as never, 1],
    [TOOL, BOOKS, { type: "tool_use", name: "book", input: { day: 4 } }, 0.5, /in book, day must be 4/],
    [TOOL, BOOKS, { functionCall: { name: "book", args: { day: 4 } } }, 0.5, /day must be 4/],
    ...[[], "", null, "none"].flatMap((none): typeof cases => [
      [TOOL, "Hello.", none, 1],
      [TOOL, FINDS, none, 0, /must call no tool, and called find/],
    ]),

    // Formats
    [{ type: "jsonSchema", value: { format: "date" } }, '"next Tuesday"', "", 0, /must match format "date"/],
    [{ type: "jsonSchema", value: { format: "date" } }, '"2026-02-30"', "", 0, /format "date"/],
    [{ type: "jsonSchema", value: { format: "date" } }, '"2026-02-28"', "", 1],
    [{ type: "jsonSchema", value: { format: "email" } }, '"nobody"', "", 0, /format "email"/],
    [{ type: "jsonSchema", value: { format: "our-own" } }, '"anything"', "", 1],
  ];
  for (const [check, output, expected, score, feedback] of cases) {
    it(`${JSON.stringify([check, output, expected])} scores ${score}`, async () => {
      const reply = typeof output === "string" ? { text: output } : { text: "", toolCalls: output };
      const row = rowOf({ input: "Oslo", expected });
      const outcome = await evaluatorOf(
        [checkSchema.parse(check)],
        { ...reply, cutOff: false },
        row,
      ).evaluate();
      assert.equal(outcome.status === "scored" && outcome.score, score);
      assert.match(outcome.diagnostics.feedback ?? "", feedback ?? /^$/);
    });
  }

  for (const check of [
    { type: "length" },
    { type: "equals", tolerance: 1 },
    { type: "critic" },
    { type: "length", min: 2, max: 1 },
  ]) {
    it(`${JSON.stringify(check)} is refused`, () =>
      assert.equal(checkSchema.safeParse(check).success, false));
  }
});
