import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, it } from "mocha";
import { download } from "../../../scripts/start/download";
import { temporaryFolder } from "../../support/editor/folders";
import { serve } from "./serve";

const WEIGHTS = "weights";
const expected = { bytes: 1000, sha256: createHash("sha256").update(WEIGHTS).digest("hex") };

describe("download", () => {
  it("saves a file once", async () => {
    let requests = 0;
    const url = await serve((_request, response) => response.end(++requests === 1 ? WEIGHTS : "changed"));
    const path = join(temporaryFolder(), "model");
    await download({ url, path, expected });
    await download({ url, path, expected });
    assert.equal(await readFile(path, "utf8"), WEIGHTS);
    assert.equal(requests, 1);
  });

  const failures: Record<string, [Parameters<typeof serve>[0], typeof expected?]> = {
    "is refused": [(_request, response) => response.writeHead(403).end("Forbidden")],
    "has the wrong checksum": [(_request, response) => response.end("other"), expected],
    "is cut short": [
      (_request, response) =>
        response.writeHead(200, { "content-length": 99 }).write("wei", () => response.destroy()),
    ],
  };
  for (const [name, [answer, expected]] of Object.entries(failures)) {
    it(`leaves nothing of a file that ${name}`, async () => {
      const folder = temporaryFolder();
      const url = await serve(answer);
      await assert.rejects(download({ url, path: join(folder, "model"), expected }), /Could not download/);
      assert.deepEqual(await readdir(folder), []);
    });
  }
});
