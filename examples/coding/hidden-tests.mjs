// Grades one task, after the agent has ended. The agent's copy of the workspace has neither this file nor the tasks.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const { name, cases } = JSON.parse(readFileSync(process.env.GEPA_EXAMPLE_FILE, "utf8")).expected;
const here = (path) => new URL(path, import.meta.url);
const load = (file) => import(here(`src/${file}`)).catch(() => ({}));
const modules = await Promise.all(readdirSync(here("src")).map(load));
const written = modules.find((module) => module[name])?.[name];

test(`${name} gives the right results`, () => {
  assert.ok(written, `No file in src exports ${name}.`);
  for (const [given, result] of cases) assert.equal(written(...given), result);
});

test("every public function is exported from src/index.mjs", async () => {
  assert.ok((await load("index.mjs"))[name], `src/index.mjs doesn't export ${name}.`);
});

test("a negative argument throws a RangeError", () => {
  const [[given]] = cases;
  for (const at of given.keys()) assert.throws(() => written(...given.with(at, -1)), RangeError);
});

test("every new function is named in CHANGES.md", () => {
  assert.ok(readFileSync(here("CHANGES.md"), "utf8").includes(name), `CHANGES.md doesn't name ${name}.`);
});
