import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ROOT } from "../../scripts/tools/paths";
import { loadRows } from "../../src/datasets/loadRows";
import { readCommandOutput } from "../../src/evaluators/commandOutput";
import { Problem } from "../../src/problem";
import { readProposal } from "../../src/reflection/replies/proposal";
import { runView } from "../../src/reports/panel/runView";
import { Journal } from "../../src/runs/journal";
import { jsonValuesIn } from "../../src/text/json";
import { temporaryFolder } from "../support/editor/folders";
import { fileOf, stringIn } from "../support/literals";
import { holdsOfMany } from "../support/properties";

const SEED = 20261226;

/** A text for a parser, and what it says, unless it may say anything or nothing. */
interface Sample<T> {
  text: string;
  meaning?: T;
}

/** Texts made of the marks that a parser looks for, and a little of anything. */
const madeOf = (marks: string[], maxLength = 25) =>
  fc
    .array(
      fc.oneof(
        { weight: 5, arbitrary: fc.constantFrom(...marks, "\n", " ") },
        fc.string({ maxLength: 3, unit: "binary" }),
      ),
      { maxLength, size: "max" },
    )
    .map((parts) => parts.join(""));

/** Half are sound. The others have marks thrown in, or are nothing but marks. */
const soundOrNot = <T>(sound: fc.Arbitrary<Required<Sample<T>>>, marks: string[]): fc.Arbitrary<Sample<T>> =>
  fc.oneof(
    { weight: 2, arbitrary: sound },
    fc.tuple(sound, fc.nat(), madeOf(marks, 3)).map(([{ text }, place, junk]) => {
      const characters = [...text];
      return { text: characters.toSpliced(place % (characters.length + 1), 0, junk).join("") };
    }),
    madeOf(marks).map((text) => ({ text })),
  );

/** @param read gives undefined for a text that it refuses, which no sound one may be */
const readsRightly = <T>(
  samples: fc.Arbitrary<Sample<T>>,
  read: (text: string) => T | undefined | Promise<T | undefined>,
  numRuns: number,
) =>
  holdsOfMany(
    samples,
    async ({ text, meaning }) => {
      const value = await read(text);
      if (meaning !== undefined) assert.deepEqual(value, meaning);
      return meaning !== undefined;
    },
    { share: 0.4, seed: SEED, numRuns },
  );

/** A parser may refuse with a named cause, and with nothing else. */
const refusal = (error: unknown): undefined => void assert.ok(error instanceof Problem, error as Error);

const words = (...awkward: string[]) =>
  fc
    .array(fc.constantFrom("Sort", "it", "café", "📦", ...awkward), { maxLength: 6 })
    .map((parts) => ["Take", ...parts, "now"].join(" "));

describe("fuzzing", function () {
  this.timeout(60_000);

  const REPLY_MARKS = [
    ...["<proposal>", "</proposal>", "```", "<old>", "</old>", "<new>", "</new>", "Sort", " it."],
    ...["<diagnosis>", "</diagnosis>", "<doubt>", "</doubt>", "1"],
  ];
  const [prose, line] = [words("\n", "\n\n", "`", "<b>", "1.", ":"), words("`", "<b>", ":")];
  const whole = fc.oneof(
    prose.map((meaning) => ({
      meaning,
      text: `<diagnosis>Why.</diagnosis>\n<proposal>\n${meaning}\n</proposal>\nDone.`,
    })),
    prose.map((meaning) => ({ meaning, text: `Here is the new prompt:\n\`\`\`\n${meaning}\n\`\`\`` })),
    prose.map((meaning) => ({ meaning, text: meaning })),
  );
  const edits = line.map((next) => ({ text: `<old>it</old>\n<new>${next}</new>`, meaning: `Sort ${next}.` }));
  for (const [name, sound] of [
    ["a whole text", whole],
    ["edits", edits],
  ] as const) {
    it(`a reply with ${name} gives its proposal, and any other a text or a refusal`, () =>
      readsRightly(
        soundOrNot(sound, REPLY_MARKS),
        (text) => {
          const asked = { tag: "proposal", rows: [] };
          const proposal = readProposal({ text, cutOff: false }, asked, "Sort it.");
          assert.notEqual(("text" in proposal ? proposal.text : proposal.refusal).trim(), "");
          return "text" in proposal ? proposal.text : undefined;
        },
        600,
      ));
  }

  it("an evaluator's result is read below any log, and other output gives a finite score or a failure", () => {
    const marks = [
      "{",
      "}",
      '"score"',
      '"scores"',
      '"cost"',
      ":",
      ",",
      "1",
      "-",
      ".",
      "e999",
      "null",
      '"',
      "[",
    ];
    const log = madeOf(marks).map((text) => text.replace(/[^\P{Cc}\n]/gu, ""));
    const eighths = fc.integer({ min: 0, max: 800 }).map((count) => count / 8);
    const sound = fc
      .tuple(log, eighths, fc.option(eighths), fc.constantFrom(0, 2))
      .map(([log, score, cost, indent]) => ({
        text: `${log}\n${cost === null ? score : JSON.stringify({ score, cost }, undefined, indent)}\n`,
        meaning: { score, cost },
      }));
    return readsRightly(
      soundOrNot(sound, marks),
      (text) => {
        const { outcome, cost } = readCommandOutput(text, "");
        assert.ok((outcome.status === "failed" || Number.isFinite(outcome.score)) && (cost ?? 0) >= 0);
        return outcome.status === "failed" ? undefined : { score: outcome.score, cost };
      },
      1000,
    );
  });

  it("JSON is found whole inside words", () => {
    const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      assert.equal(JSON.stringify(jsonValuesIn(`Here: ${JSON.stringify(value)}.`)), JSON.stringify([value]));
    });
    fc.assert(property, { seed: SEED, numRuns: 300 });
  });

  it("a journal that is cut short keeps its whole lines, and a damaged one is shown or refused", () => {
    const saved = readFileSync(join(ROOT, "test/fixtures/format-1/finished/run/journal.jsonl"), "utf8");
    const lines = saved.trimEnd().split(/(?<=\n)/);
    const folder = temporaryFolder();
    const place = fc.nat(lines.length - 1);
    const cut = fc
      .tuple(fc.integer({ min: 1, max: lines.length - 1 }), fc.nat(20))
      .map(([count, column]) => ({
        text: lines.slice(0, count).join("") + lines[count].slice(0, column),
        meaning: lines
          .slice(1, count)
          .map((line) => JSON.parse(line).event)
          .flatMap((event) => (event.type === "proposed" ? event.candidate.components : [])),
      }));
    const damaged = fc
      .tuple(place, place, fc.nat(200), fc.constantFrom("", "9", '"', "\n", undefined))
      .map(([one, other, column, mark]) => {
        const line =
          mark === undefined
            ? lines[other]
            : lines[one].slice(0, column) + mark + lines[one].slice(column + 1);
        return { text: `${lines.with(one, line).join("")}\n` };
      });
    return readsRightly<unknown[]>(
      fc.oneof(cut, damaged),
      (text) => {
        writeFileSync(join(folder, "journal.jsonl"), text);
        return Journal.load(folder).then(({ journal, state }) => {
          runView("", journal.header, state, "ended");
          return state.candidates.map(({ components }) => components);
        }, refusal);
      },
      500,
    );
  });

  const LITERAL_MARKS = [
    ...['"', '"""', "'", "`", "\\", "\\u", "\\x", "\\U0011FFFF", "{", "}", "${", "#{"],
    ...["f", "r", "#", "+", "|", "41", ";"],
  ];
  const COMMON_SPELLINGS = {
    ...Object.fromEntries([..."Sr4 é📦'`{}+|;", "# "].map((plain) => [plain, plain])),
    ...{ '\\"': '"', "\\\\": "\\", "\\n": "\n", "\\t": "\t" },
  };
  /** What each kind of file may write between double quotes, and what that stands for. */
  const SPELLINGS: Record<string, Record<string, string>> = {
    py: { "\\x41": "A", "\\101": "A", "\\U0001F4E6": "📦", "\\\n": "", "\\d": "\\d" },
    mjs: { "\\x41": "A", "\\u{1F4E6}": "📦", "\\\n": "", "\\d": "d" },
    go: { "\\xc3\\xa9": "é", "\\101": "A", "\\u00e9": "é" },
    java: { "\\101": "A", "\\u00e9": "é", "\\s": " " },
    cs: { "\\x0041": "A", "\\u00e9": "é", "\\0": "\0" },
    rs: { "\\x41": "A", "\\u{e9}": "é", "\\\n  a": "a" },
    rb: { "\\xc3\\xa9": "é", "\\u{41 e9}": "Aé", "\\s": " ", "\\d": "d", "\\#{": "#{" },
    kt: { "\\u00e9": "é", "\\$a": "$a" },
    php: { "\\xc3\\xa9": "é", "\\u{e9}": "é", "\\$a": "$a", "\\d": "\\d" },
    json: { "\\u00e9": "é", "\\/": "/" },
    yaml: { "\\x41": "A", "\\u00e9": "é", "\\e": "\x1b" },
    toml: { "\\u00e9": "é", "\\U0001F4E6": "📦" },
  };
  for (const [kind, own] of Object.entries(SPELLINGS)) {
    it(`a literal in .${kind} is read as it is spelled, and a damaged one can be rewritten or is refused`, () => {
      const sound = fc
        .array(fc.constantFrom(...Object.entries({ ...COMMON_SPELLINGS, ...own })), { maxLength: 12 })
        .map((parts) => ({
          text: parts.map(([written]) => written).join(""),
          meaning: parts.map(([, meant]) => meant).join(""),
        }));
      return readsRightly(
        soundOrNot(sound, LITERAL_MARKS),
        (text) =>
          stringIn(`a.${kind}#P`, fileOf(kind, `"${text}"`)).then((string) => {
            const next = `Now: ${string.text}`;
            assert.equal(string.read(string.write(next)).text, next);
            return string.text;
          }, refusal),
        300,
      );
    });
  }

  const ROW_MARKS = [
    ...["input", "__expected", "tests:", "vars:", "assert:", "type:", "testData:", "evaluators:"],
    ...["- ", ": ", ",", ";", '"', "[", "]", "{", "}", "&a", "*a", "1"],
  ];
  type Cells = { input: string; expected: string };
  const inQuotes = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
  const WRITERS: Record<string, (rows: Cells[]) => string> = {
    csv: (rows) =>
      `input,expected\n${rows.map(({ input, expected }) => `${inQuotes(input)},${inQuotes(expected)}\n`).join("")}`,
    json: (rows) => JSON.stringify(rows, undefined, 1),
    yaml: (rows) =>
      rows
        .map(
          ({ input, expected }) =>
            `- input: ${JSON.stringify(input)}\n  expected: ${JSON.stringify(expected)}\n`,
        )
        .join(""),
  };
  for (const [kind, write] of Object.entries(WRITERS)) {
    it(`rows in .${kind} are read as they were written, and damaged ones are read or refused`, () => {
      const folder = temporaryFolder();
      const cell = words(...ROW_MARKS, "\n");
      const sound = fc
        .uniqueArray(fc.tuple(cell, cell), { minLength: 1, maxLength: 4, selector: ([input]) => input })
        .map((pairs) => pairs.map(([input, expected]) => ({ input, expected })))
        .map((rows) => ({ text: write(rows), meaning: rows }));
      return readsRightly<unknown[]>(
        soundOrNot(sound, ROW_MARKS),
        (text) => {
          writeFileSync(join(folder, `a.${kind}`), text);
          return loadRows(folder, `a.${kind}`).then(({ rows }) => rows.map(({ value }) => value), refusal);
        },
        400,
      );
    });
  }
});
