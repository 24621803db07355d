import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { loadRows } from "../../../src/datasets/loadRows";
import { temporaryFolder } from "../../support/editor/folders";

describe("promptfoo's $ref", () => {
  const TEMPLATES = "assertionTemplates:\n  kind: { type: contains, value: please }\n";
  const ROW = { expected: "please", q: "a", checks: [{ type: "contains", value: "please" }] };
  const test = (reference: string) => `- vars: { q: a }\n  assert: [{ $ref: '${reference}' }]\n`;
  const load = (files: Record<string, string>) => loadRows(temporaryFolder(files), Object.keys(files)[0]);
  const valuesOf = async (files: Record<string, string>) =>
    (await load(files)).rows.map(({ value }) => value);

  const KIND = "#/assertionTemplates/kind";
  const projects: Record<string, Record<string, string>> = {
    "a template": { "c.yaml": `${TEMPLATES}tests:\n${test(KIND)}` },
    "a template in JSON": {
      "c.json": JSON.stringify({
        assertionTemplates: { kind: ROW.checks[0] },
        tests: [{ vars: { q: "a" }, assert: [{ $ref: KIND }] }],
      }),
    },
    defaultTest: {
      "c.yaml": `${TEMPLATES}defaultTest: { assert: [$ref: '${KIND}'] }\ntests: [vars: { q: a }]`,
    },
    "whole lists, variables and values": {
      "c.yaml": [
        "tests: { $ref: '#/all' }\nall: [{ vars: { $ref: '#/vars' }, assert: { $ref: '#/asserts' } }]",
        "vars: { q: { $ref: '#/words/0' } }\nwords: [a, please]",
        "asserts: [{ type: contains, value: { $ref: '#/words/1' } }]",
      ].join("\n"),
    },
    "a template that is a list": {
      "c.yaml": `x: [{ type: contains, value: please }]\ntests:\n${test("#/x")}`,
    },
    "escapes, through another reference": {
      "c.yaml": `${TEMPLATES}a/b c~: { $ref: '#/assertionTemplates' }\ntests:\n${test("#/a~1b%20c~0/kind")}`,
    },
    "a file beside the configuration, from a file of tests": {
      "evals/c.yaml": "tests: file://more/t.yaml",
      "evals/more/t.yaml": test(`shared.yaml${KIND}`),
      "evals/shared.yaml": TEMPLATES,
    },
    "the configuration, from its file of tests": {
      "c.yaml": `${TEMPLATES}tests: [file://t.yaml]`,
      "t.yaml": test(`c.yaml${KIND}`),
    },
    "a file from the top of the workspace, which refers to its neighbour": {
      "evals/t.yaml": test("file://shared/a.json"),
      "shared/a.json": '{ "type": "contains", "value": { "$ref": "word.txt" } }',
      "shared/word.txt": "please\n",
    },
  };
  for (const [name, files] of Object.entries(projects))
    it(`resolves ${name}`, async () => {
      const { rows, warnings, files: read } = await load(files);
      assert.deepEqual([rows.map(({ value }) => value), warnings], [[ROW], []]);
      assert.equal(read.length, Object.keys(files).length);
    });

  it("lets the keys beside it win, and leaves the template as it was", async () => {
    const text = [
      "base: { vars: { q: a, tone: warm } }\ntests:",
      "- { $ref: '#/base', vars: { q: b } }\n- $ref: '#/base'",
    ].join("\n");
    const { rows } = await load({ "c.yaml": text });
    assert.deepEqual(
      rows.map(({ line, value }) => [line, value]),
      [
        [3, { q: "b", tone: "warm" }],
        [4, { q: "a", tone: "warm" }],
      ],
    );
  });

  it("leaves the references of a schema, of plain rows and of providers alone", async () => {
    const value = { $ref: "#/$defs/a", $defs: { a: { items: { $ref: "#" }, not: { $ref: "#/$defs/b" } } } };
    const tests = [{ vars: { q: "a" }, assert: [{ type: "is-json", value }] }];
    const config = { prompts: ["p"], providers: [{ $ref: "#/nowhere" }], tests };
    assert.deepEqual(await valuesOf({ "c.json": JSON.stringify(config) }), [
      { q: "a", checks: [{ type: "jsonSchema", value }] },
    ]);
    assert.deepEqual(await valuesOf({ "a.json": '[{"input":{"$ref":"#/0"}}]' }), [
      { input: { $ref: "#/0" } },
    ]);
  });

  const doubling = Array.from({ length: 30 }, (_, n) => `a${n + 1}: [$ref: '#/a${n}', $ref: '#/a${n}']\n`);
  const faults: [string, RegExp][] = [
    ["#/assertionTemplates/knid", /^c.yaml, line 2: the \$ref ".*" leads nowhere: c.yaml has no "knid"/],
    ["#/constructor", /leads nowhere/],
    ["#kind", /needs a "\/"/],
    ["#/loop", /leads back to itself/],
    ["#/a30", /too many values/],
    ["none.yaml", /line 2: no file matches none.yaml/],
    [".env", /is not JSON, YAML or text/],
    ["../a.yaml", /not a relative path inside the workspace/],
    ["%2e%2e/a.yaml", /not a relative path inside the workspace/],
  ];
  for (const [reference, message] of faults) {
    const text = `tests:\n${test(reference)}${TEMPLATES}loop: { $ref: '#/loop/x' }\na0: [a]\n${doubling.join("")}`;
    it(`refuses ${reference}`, () =>
      assert.rejects(load({ "c.yaml": text, ".env": "A=b" }), { kind: "input", message }));
  }

  it("reads no file outside the workspace, by its path or a link", async () => {
    const outside = join(temporaryFolder({ "a.yaml": "type: is-json" }), "a.yaml");
    const folder = temporaryFolder({ "path.yaml": test(outside), "linked.yaml": test("link.yaml") });
    symlinkSync(outside, join(folder, "link.yaml"));
    for (const file of ["path.yaml", "linked.yaml"])
      await assert.rejects(loadRows(folder, file), /not a relative path inside/);
  });

  it("fetches nothing", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests)));
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a.json`;
    await assert
      .rejects(load({ "c.yaml": test(address) }), /nothing is fetched/)
      .finally(() => server.close());
    assert.equal(requests, 0);
  });

  it("names an assertion that has no type by its first key", async () => {
    const { warnings } = await load({ "c.yaml": "- assert: [{ contains: a }]" });
    assert.match(warnings.join(), /the assertion "contains" is not supported/);
  });
});
