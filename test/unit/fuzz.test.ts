import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ROOT } from "../../scripts/tools/paths";
import { loadRows } from "../../src/datasets/loadRows";
import { readCommandOutput } from "../../src/evaluators/commandOutput";
import { Problem } from "../../src/problem";
import { readProposal } from "../../src/reflection/reply";
import { runView } from "../../src/reports/panel/runView";
import { Journal } from "../../src/runs/journal";
import { jsonValuesIn } from "../../src/text/json";
import { temporaryFolder } from "../support/editor/folders";
import { stringIn } from "../support/literals";

/** Texts made of the marks that a parser looks for, and a little of anything. */
const madeOf = (...marks: string[]) =>
  fc
    .array(
      fc.oneof(
        { weight: 5, arbitrary: fc.constantFrom(...marks, "\n", " ") },
        fc.string({ maxLength: 3, unit: "binary" }),
      ),
      { maxLength: 25, size: "max" },
    )
    .map((parts) => parts.join(""));
const holds = (property: fc.IRawProperty<unknown>, numRuns = 1000) =>
  fc.assert(property, { seed: 20261226, numRuns });
/** A parser may refuse with a named cause, and with nothing else. */
const refusal = (error: unknown) => assert.ok(error instanceof Problem, error as Error);

describe("fuzzing", function () {
  this.timeout(60_000);

  it("a reply gives a text that is not empty, or a refusal", () => {
    const reply = madeOf(
      "<proposal>",
      "</proposal>",
      "```",
      "<old>",
      "</old>",
      "<new>",
      "</new>",
      "Sort",
      "Reason:",
      "New rule: ",
      "New input:",
      "Right answer:",
      "1. ",
      "->",
      "air",
    );
    return holds(
      fc.property(reply, fc.boolean(), fc.boolean(), (text, takesEdits, rewords) => {
        const proposal = readProposal(
          { text, cutOff: false },
          { tag: "proposal", takesEdits, rewords, labels: ["air"] },
          "Sort it.\n",
        );
        assert.notEqual(("text" in proposal ? proposal.text : proposal.refusal).trim(), "");
      }),
    );
  });

  it("an evaluator's output gives a finite score or a failure, and a last line always counts", () => {
    const output = madeOf(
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
    );
    return holds(
      fc.property(output, (text) => {
        const { outcome, cost } = readCommandOutput(text, "");
        assert.ok((outcome.status === "failed" || Number.isFinite(outcome.score)) && (cost ?? 0) >= 0);
        assert.equal(
          (
            readCommandOutput(`${text.replace(/[^\P{Cc}\n]/gu, "")}\n0.25`, "").outcome as {
              score?: number;
            }
          ).score,
          0.25,
        );
      }),
    );
  });

  it("JSON is found whole inside words", () =>
    holds(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
        assert.equal(
          JSON.stringify(jsonValuesIn(`Here: ${JSON.stringify(value)}.`)),
          JSON.stringify([value]),
        );
      }),
      300,
    ));

  it("a damaged journal opens and can be shown, or is refused", () => {
    const lines = readFileSync(join(ROOT, "test/fixtures/format-1/finished/run/journal.jsonl"), "utf8").split(
      "\n",
    );
    const folder = temporaryFolder();
    const place = fc.nat(lines.length - 1);
    return holds(
      fc.asyncProperty(
        place,
        place,
        fc.nat(200),
        fc.constantFrom("", "9", '"', "\n", undefined),
        async (one, other, column, mark) => {
          const line =
            mark === undefined
              ? lines[other]
              : lines[one].slice(0, column) + mark + lines[one].slice(column + 1);
          writeFileSync(join(folder, "journal.jsonl"), lines.with(one, line).join("\n"));
          await Journal.load(folder).then(
            ({ journal, state }) => runView("", journal.header, state, "ended"),
            refusal,
          );
        },
      ),
      300,
    );
  });

  const starts = {
    py: "P = ",
    js: "const P = ",
    go: "package a\nconst P = ",
    rs: "const P: &str = ",
    yaml: "P: ",
    toml: "P = ",
  };
  for (const [kind, start] of Object.entries(starts)) {
    it(`a literal in .${kind} is read or refused`, () => {
      const literal = madeOf(
        '"',
        '"""',
        "'",
        "`",
        "\\",
        "\\u",
        "\\x",
        "\\U0011FFFF",
        "{",
        "}",
        "${",
        "f",
        "r",
        "#",
        "+",
        "|",
        "41",
        ";",
      );
      return holds(
        fc.asyncProperty(literal, (text) =>
          stringIn(`a.${kind}#P`, `${start}"${text}";\n`).then(() => undefined, refusal),
        ),
        200,
      );
    });
  }

  for (const kind of ["csv", "json", "yaml"]) {
    it(`rows in .${kind} are read or refused`, () => {
      const folder = temporaryFolder();
      const text = madeOf(
        "input",
        "__expected",
        "tests:",
        "vars:",
        "assert:",
        "type:",
        "testData:",
        "evaluators:",
        "- ",
        ": ",
        ",",
        ";",
        '"',
        "[",
        "]",
        "{",
        "}",
        "&a",
        "*a",
        "1",
      );
      return holds(
        fc.asyncProperty(text, (content) => {
          writeFileSync(join(folder, `a.${kind}`), content);
          return loadRows(folder, `a.${kind}`).then(() => undefined, refusal);
        }),
        400,
      );
    });
  }
});
