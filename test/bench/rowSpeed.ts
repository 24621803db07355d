import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadRows } from "../../src/datasets/loadRows";
import { temporaryFolder } from "../support/editor/folders";
import { workbookOf } from "../support/workbook";

const ROWS = Array.from({ length: 100_000 }, (_, n) => ({
  input: `Ticket ${n}: the dock at the station did not take my bike back and I was charged`,
  expected: `team-${n % 7}`,
}));

const lines = (line: (row: (typeof ROWS)[number]) => string) => ROWS.map(line).join("\n");

const FILES = {
  "a.csv": () => `input,expected\n${lines(({ input, expected }) => `${input},${expected}`)}`,
  "a.xlsx": () => workbookOf({ Rows: [["input", "expected"], ...ROWS.map(Object.values)] }),
  "a.json": () => JSON.stringify(ROWS, undefined, 2),
  "a.jsonl": () => lines((row) => JSON.stringify(row)),
  "a.yaml": () => lines(({ input, expected }) => `- input: "${input}"\n  expected: ${expected}`),
  "promptfoo.yaml": () =>
    `tests:\n${lines(({ input, expected }) => `- vars: { input: "${input}" }\n  assert: [{ type: equals, value: ${expected} }]`)}`,
};

/** The time to load 100,000 rows in each format. */
export async function rowSpeed() {
  const [folder, table] = [temporaryFolder(), {}];
  for (const [file, content] of Object.entries(FILES)) {
    writeFileSync(join(folder, file), content());
    const started = performance.now();
    const { rows } = await loadRows(folder, file);
    table[file] = { rows: rows.length, seconds: Math.round(performance.now() - started) / 1000 };
  }
  return table;
}
