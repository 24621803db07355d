import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cellOf } from "../../src/datasets/columns";
import { loadRows } from "../../src/datasets/loadRows";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));
const read = (file: string) => readFileSync(join(EXAMPLES, file), "utf8");

function evaluate(script: string, candidate: string) {
  const folder = mkdtempSync(join(tmpdir(), "gepa example "));
  try {
    const file = join(folder, "candidate.mjs");
    writeFileSync(file, candidate);
    const env = { ...process.env, GEPA_CANDIDATE_FILE: file };
    return JSON.parse(execFileSync(process.execPath, [script], { cwd: EXAMPLES, env, encoding: "utf8" }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe("examples", function () {
  this.timeout(60_000);

  it("jobs has 80 distinct rows, whose answers take their number from the report", async () => {
    const { rows, warnings } = await loadRows(EXAMPLES, "jobs/reports.csv");
    assert.deepEqual([rows.length, warnings], [80, []]);
    for (const row of rows) {
      const number = /\d{4}/.exec(cellOf(row, "input")!)![0];
      assert.match(cellOf(row, "expected")!, new RegExp(`^${number}: [a-z]+$`));
    }
  });

  it("triage has 25 distinct rows for each of five teams", async () => {
    const { rows, warnings } = await loadRows(EXAMPLES, "triage/tickets.csv");
    assert.deepEqual(warnings, []);
    assert.equal(new Set(rows.map((row) => cellOf(row, "input"))).size, 125);
    for (const team of ["billing", "account", "repair", "station", "safety"]) {
      assert.equal(rows.filter((row) => cellOf(row, "expected") === team).length, 25, team);
    }
  });

  describe("speed", () => {
    const fast = `
      import { readFileSync } from "node:fs";
      const counts = new Map();
      for (const word of readFileSync(0, "utf8").toLowerCase().match(/[a-z]+/g) ?? []) {
        counts.set(word, (counts.get(word) ?? 0) + 1);
      }
      const top = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, 10);
      console.log(top.map((entry) => entry.join(" ")).join("\\n"));`;

    for (const [name, candidate] of Object.entries({
      "the seed": read("speed/top-words.mjs"),
      "a right candidate": fast,
    })) {
      it(`times ${name}`, () => {
        const { score, diagnostics } = evaluate("speed/measure.mjs", candidate);
        assert.match(diagnostics.Time ?? diagnostics.Error, /^\d+ ms/);
        assert.ok(score > 0 && score < 1);
      });
    }

    const wrong: [string, string, RegExp][] = [
      ["a wrong result", fast.replace("slice(0, 10)", "slice(0, 9)"), /The output is wrong/],
      ["a syntax error", "const = 1;", /SyntaxError/],
    ];
    for (const [name, candidate, error] of wrong) {
      it(`gives 0 for ${name}`, () => {
        const { score, diagnostics } = evaluate("speed/measure.mjs", candidate);
        assert.equal(score, 0);
        assert.match(diagnostics.Error, error);
      });
    }
  });

  describe("slug", () => {
    const right = `
      export function slugify(title) {
        const slug = title.toLowerCase().normalize("NFD").replace(/[\\p{M}'’]/gu, "").replaceAll("ß", "ss")
          .replaceAll("&", " and ").replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
        return slug.match(/^.{1,40}(?=-|$)/)?.[0] ?? (slug.slice(0, 40) || "untitled");
      }`;

    const candidates: [string, string, number, RegExp][] = [
      ["an empty seed", "", 0, /must have `export function slugify/],
      ["a right candidate", right, 1, /^20 of 20$/],
      ["a right candidate that prints", `${right}\nprocess.stdout.write("hello");`, 1, /^20 of 20$/],
      [
        "a wrong candidate",
        right.replace('"untitled"', '""'),
        0.9,
        /slugify\("\?!"\) returned "", not "untitled"/,
      ],
      ["a candidate that throws", "export const slugify = () => missing;", 0, /threw ReferenceError/],
      ["a candidate that exits", "process.exit(0);", 0, /exited before the tests ended/],
      ["a syntax error", "export function slugify( {", 0, /SyntaxError/],
    ];
    for (const [name, candidate, expected, diagnostic] of candidates) {
      it(`gives ${expected} for ${name}`, () => {
        const { score, diagnostics } = evaluate("slug/score.mjs", candidate);
        assert.equal(score, expected);
        assert.match(Object.values(diagnostics).join("\n"), diagnostic);
      });
    }
  });
});
