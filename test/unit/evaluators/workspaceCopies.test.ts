import assert from "node:assert/strict";
import { readdirSync, readFileSync, realpathSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { WorkspaceCopies } from "../../../src/evaluators/workspaceCopies";
import { temporaryFolder } from "../../support/editor/folders";

describe("a copy of the workspace", () => {
  const plan = (folder: string) => WorkspaceCopies.plan(folder, 1, () => new Map([["a/b/prompt.md", "New"]]));

  it("has the project's files, shares its packages, and leaves out history", async () => {
    const files = [
      "a/b/prompt.md",
      ".env",
      ".git/HEAD",
      "a/__pycache__/c",
      "node_modules/d",
      "env/pyvenv.cfg",
    ];
    const folder = realpathSync(temporaryFolder(Object.fromEntries(files.map((file) => [file, "Old"]))));
    symlinkSync(join(folder, "a"), join(folder, "a", "loop"), "junction");
    const copies = await plan(folder);
    try {
      await copies.with({}, (copy) => {
        assert.deepEqual(readdirSync(copy).sort(), [".env", "a", "env", "node_modules"]);
        assert.deepEqual(readdirSync(join(copy, "a")).sort(), ["b", "loop"]);
        assert.deepEqual(
          ["env", "node_modules", "a/loop"].map((path) => realpathSync(join(copy, path))),
          [join(folder, "env"), join(folder, "node_modules"), join(copy, "a")],
        );
        assert.deepEqual(
          [copy, folder].map((root) => readFileSync(join(root, "a/b/prompt.md"), "utf8")),
          ["New", "Old"],
        );
        return Promise.resolve();
      });
    } finally {
      await copies.remove();
    }
  });

  it("is refused where it would be too large, by the file that made it so", async () => {
    const folder = temporaryFolder({ "a/b/prompt.md": "Old", "a/weights.bin": "" });
    truncateSync(join(folder, "a/weights.bin"), 1001e6);
    await assert.rejects(plan(folder), { kind: "input", message: /too large to copy.* at a.weights\.bin/ });
  });
});
