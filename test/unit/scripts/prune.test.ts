import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { describe, it } from "mocha";
import { pruneBlobs } from "../../../scripts/start/prune";
import { temporaryFolder } from "../../support/editor/folders";

describe("pruneBlobs", () => {
  it("keeps only what some model uses", async () => {
    const models = temporaryFolder({
      "manifests/library/one/latest": { layers: [{ digest: "sha256:aa" }] },
      "manifests/library/two/latest": { config: { digest: "sha256:bb" } },
      "blobs/sha256-aa": "",
      "blobs/sha256-bb": "",
      "blobs/sha256-cc": "",
    });
    await pruneBlobs(models);
    assert.deepEqual((await readdir(join(models, "blobs"))).sort(), ["sha256-aa", "sha256-bb"]);
  });
});
