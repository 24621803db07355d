import assert from "node:assert/strict";
import { anchorAt } from "../../../src/targets/anchor";
import { KeptParts } from "../../../src/requests/keptParts";
import { lineStartsOf } from "../../../src/targets/place";
import { promptAt } from "../../../src/targets/promptAt";
import { targetOf, type Target } from "../../../src/targets/target";
import { otherComponentAt } from "../../../src/targets/targetAt";
import { TargetFile } from "../../../src/targets/targetFile";
import { lineAt } from "../../../src/text/lines";

const placeOf = async (target: Target, source: string) =>
  (await TargetFile.open(target.file, [target])).placeOf(target, source);

/** ‸ marks the cursor. */
async function atCursor(file: string, marked: string) {
  const [at, source] = [marked.indexOf("‸"), marked.replace("‸", "")];
  const reader = await TargetFile.open(file);
  const target =
    otherComponentAt(reader, source, at) ?? promptAt(reader, source, { start: at, end: at }).string?.target;
  return { reader, source, target };
}

describe("targets", () => {
  const text = "# Notes\nSort each parcel.\n# End\n";
  const selection = targetOf({ file: "notes.md", anchor: anchorAt(text, { start: 8, end: 25 }) });

  it("reads a bare name as the whole file", async () => {
    assert.equal((await placeOf(targetOf("notes.md"), text)).text, text);
    assert.equal((await placeOf(targetOf("notes.md"), "")).text, "");
    assert.equal((await placeOf(targetOf("broken.py"), "def (")).text, "def (");
  });

  it("reads a selection", async () =>
    assert.equal((await placeOf(selection, text)).text, "Sort each parcel."));

  for (const [edited, cause] of [
    ["Nothing of it is left.", "is no longer there"],
    [text + text, "now matches more than one place"],
  ]) {
    it(`refuses a selection that ${cause}`, () =>
      assert.rejects(placeOf(selection, edited), {
        kind: "input",
        message: new RegExp(`^notes.md: the selected prompt ${cause}`),
      }));
  }

  it("places each line of a string in its file", async () => {
    const source = 'x = 1\nP = (\n  "One.\\n"\n  "now two.\\nThree.\\n"\n  "Four."\n)';
    const starts = lineStartsOf(source, await placeOf(targetOf("a.py#P"), source));
    assert.deepEqual(
      starts.map((start) => lineAt(source, start)),
      [2, 3, 3, 4],
    );
  });
});

describe("the cursor finds", () => {
  const cases: [file: string, source: string, target: Omit<Target, "file"> | undefined][] = [
    ["a.py", "def f(x):\n    p = f\"Sort {x.get('a‸')}\"", { name: "f.p" }],
    ["a.py", 'P = ("a"\n ‸ "b")', { name: "P" }],
    ["a.py", 'P = "a"\nx‸ = 1', undefined],
    ["a.ts", 'const { text } = await ask({ prompt: "So‸rt" })', { name: "prompt" }],
    ["a.yml", "a:\n  - p: |\n      So‸rt", { name: "a.0.p" }],
    ["SKILL.md", "---\ndescription: So‸rt\n---\nBody", { name: "description" }],
    ["SKILL.md", "---\ndescription: Sort\n---\nBo‸dy", undefined],
    ["a.mdc", "---\nglobs: *.ts\ndescription: Use: now\n---\nBo‸dy", undefined],
    ["a.json", '‸{ "type": "object", "properties": {} }', { outputSchema: true }],
    [
      "a.py",
      "r = chat(temper‸ature=1.5, top_p=1, n=2)",
      { name: "r", ranges: { temperature: [0, 1.5], top_p: [0.1, 1] } },
    ],
  ];
  for (const [file, source, expected] of cases)
    it(JSON.stringify(source), async () =>
      assert.deepEqual((await atCursor(file, source)).target, expected && { file, ...expected }),
    );

  it("a string with no name, and again after a formatter and an edit", async () => {
    const call = (first: string) =>
      `ask([{ role: 'system', content: '${first}' }, { role: 'user', content: 'Hello there' }])`;
    const { reader, source, target } = await atCursor("a.js", call("Sort ‸each parcel."));
    assert.ok(target?.literal);
    const formatted = (text: string) =>
      `// New\n${text.replaceAll("'", '"').replaceAll("{ ", "{\n    ").replaceAll(" }", ",\n}")};\n`;
    assert.equal(reader.placeOf(target, formatted(source)).text, "Sort each parcel.");
    assert.equal(reader.placeOf(target, call("Wholly other.")).text, "Wholly other.");
    assert.throws(() => reader.placeOf(target, "ask('Hello there')"), /is no longer there/);
    assert.throws(
      () => reader.placeOf(target, `f('Sort each parcel.', 'Sort each parcel.')`),
      /more than one place/,
    );
  });
});

describe("generation settings", () => {
  it("are written back as numbers of the same type, with all else as it was", async () => {
    const target = { file: "a.py", name: "r", ranges: { top_p: [0, 1], temperature: [0, 1] } } as Target;
    const place = await placeOf(target, 'r = chat(temperature=0.5, p="x", top_p=1)');
    assert.equal(place.text, '{\n  "top_p": 1,\n  "temperature": 0.5\n}');
    assert.equal(
      place.fileWith('{\n  "top_p": 0.25,\n  "temperature": 1\n}'),
      'r = chat(temperature=1.0, p="x", top_p=0.25)',
    );
    assert.throws(() => place.fileWith('{\n  "top_p": 1\n}'), /not the same settings/);
  });
});

describe("a proposal must keep", () => {
  const cases: [target: Target | string, source: string, text: string, fault: RegExp | undefined][] = [
    ["a.py#P", 'P = f"a {len(x)}"', "a", /lost the placeholder \{len\(x\)\}/],
    ["a.py#P", 'P = f"a {x}"', "{x} {essay}", /invented the placeholder \{essay\}/],
    ["a.py#P", 'P = f"a {x}"', '{x} as {"a": 1}', undefined],
    ["a.py#P", 'P = "a {x}"', "a", /lost the placeholder \{x\}/],
    ["a.py#P", 'P = "a"', "a {x} 5%s", undefined],
    ["a.py#P", 'P = "a {x}"', '{x} as {"a": 1}', /a lone \{, which a format string must write as \{\{/],
    ["a.py#P", "P = '{x} as {{\"a\": 1}}'", '{x} as {{"b": {{"c": 2}}}}', undefined],
    ["a.py#P", "P = '{x} as {\"a\": 1}'", '{x} as {"b": 2}', undefined],
    ["a.go#P", 'package a\nconst P = "Sort %s"\n', "Sort %s, 100% right", /a lone %/],
    ["a.go#P", 'package a\nconst P = "Sort %s"\n', "Sort %s, 100%% right", undefined],
    ["a.go#P", 'package a\nconst P = "%s costs %.2f"\n', "%s costs", /in this order: %s %\.2f/],
    ["a.rs#P", 'fn P() { format!("{} has {:?}") }', "{:?} for {}", /in this order: \{\} \{:\?\}/],
    ["a.go#P", 'package a\nconst P = "%s has %d"\n', "%d for %s", /in this order: %s %d/],
    [
      "a.prompt.md",
      "Use #tool:search on ${input:file}",
      "Use #tool:search",
      /lost the placeholder \$\{input:file\}/,
    ],
    [
      "a.prompty",
      "system:\nHi\nuser:\n{{q}}",
      "system:\nHi\nassistant:\nx\nuser:\n{{q}}",
      /messages, in this order: system: user:/,
    ],
    ["a.prompty", "{% if a %}Hi{% endif %}", "{% if a %}Hi", /lost the placeholder \{% endif %\}/],
    ["a.mjs", "const {a} = b; `${a}`", "other()", undefined],
    [
      { file: "a.md", frozen: ["Never refund.\nEver."] },
      "Hi\nNever refund.\nEver.\n",
      "Never refund.\nEver. Mostly.\n",
      /lines that are frozen/,
    ],
    [{ file: "a.md", frozen: ["Never refund."] }, "Hi\nNever refund.", "Never refund.\nHo", undefined],
  ];
  for (const [setting, source, text, fault] of cases) {
    it(`what ${JSON.stringify(source)} needs, as ${JSON.stringify(text)} ${fault ? "doesn't" : "does"}`, async () => {
      const target = targetOf(setting);
      const found = new KeptParts(target, await placeOf(target, source)).faultOf(text);
      if (fault) assert.match(found ?? "", fault);
      else assert.equal(found, undefined);
    });
  }
});
