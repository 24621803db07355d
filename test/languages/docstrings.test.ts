import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { describe, it } from "mocha";
import { temporaryFolder } from "../support/editor/folders";
import { candidatesFor, stringIn } from "../support/literals";
import { findProgram } from "../support/programs";

const DOCSTRINGS = [
  '"""Weighs it."""',
  '"""Weighs it.\n\n    Args:\n        a: A parcel.\n    """',
  "'''\n    Weighs it.\n    Now.\n    '''",
  'r"""Weighs \\d it.\n    Now."""',
  '""" Weighs it. """',
];

describe("a docstring that was written", () => {
  it("is read the same by Python's inspect.getdoc", async () => {
    const cases: { source: string; text: string }[] = [];
    for (const docstring of DOCSTRINGS) {
      const string = await stringIn("a.py#f", `def f():\n    ${docstring}\n`);
      // A proposal has its seed's edges, and getdoc has its own ways with tabs and rare spaces.
      const texts = fc
        .sample(candidatesFor(string), { seed: 2, numRuns: 60 })
        .map((text) => `A${text.replace(/[^\S\n]|\x85/g, " ")}Z`);
      for (const text of [string.text, ...texts]) cases.push({ source: string.write(text), text });
    }
    const program = `import inspect\n${cases.map(({ source }) => `${source}print(inspect.getdoc(f).encode().hex())\n`).join("")}`;
    const file = join(temporaryFolder({ "main.py": program }), "main.py");
    const lines = (await execa(await findProgram("python3"), [file])).stdout.split("\n");
    assert.deepEqual(
      cases.map(({ source }, at) => ({ source, text: Buffer.from(lines[at], "hex").toString() })),
      cases,
    );
  });
});
