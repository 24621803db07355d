import assert from "node:assert/strict";
import { readFile, stat } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { build } from "esbuild";
import { unzipSync } from "fflate";
import { describe, it } from "mocha";
import { VSIX } from "../../scripts/tools/paths";

describe("the .vsix", () => {
  it("is under 5 MB", async () => {
    const { size } = await stat(VSIX);
    assert.ok(size < 5_000_000, `It is ${size} bytes.`);
  });

  it("gives the extension host only CommonJS, which imports nothing but Node's own modules", async () => {
    const files = unzipSync(await readFile(VSIX), {
      filter: ({ name }) => /\.[cm]?js$/.test(name) && name !== "extension/dist/panel.js",
    });
    assert.deepEqual(Object.keys(files).sort(), [
      "extension/dist/editor/application.cjs",
      "extension/dist/extension.cjs",
    ]);
    for (const contents of Object.values(files)) {
      const { metafile } = await build({
        stdin: { contents },
        bundle: true,
        external: ["*"],
        format: "cjs",
        platform: "node",
        metafile: true,
        write: false,
        logLevel: "silent",
      });
      const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
      assert.ok(
        imports.some(({ path }) => path === "vscode"),
        "It does not load vscode.",
      );
      assert.deepEqual(
        imports.filter(({ kind, path }) => kind !== "require-call" && !isBuiltin(path)),
        [],
      );
    }
  });
});
