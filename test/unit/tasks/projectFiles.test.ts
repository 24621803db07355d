import assert from "node:assert/strict";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectFilesIn } from "../../../src/tasks/run/projectFiles";
import { temporaryFolder } from "../../support/editor/folders";

describe("a project's files", () => {
  it("are found through links to folders, but not round a loop", () => {
    const [folder, shared] = [temporaryFolder({ "v1/a": "1", "v2/a": "22" }), temporaryFolder({ b: "1" })];
    const link = (to: string, from: string) => symlinkSync(to, join(folder, from), "junction");
    link(shared, "tests");
    link(join(folder, "v1"), "current");
    link(folder, "tests/back");
    link(join(folder, "gone"), "broken");
    const before = projectFilesIn(folder, []);
    assert.deepEqual(
      [[...before.stamps.keys()].sort(), before.isWhole],
      [["current/a", "tests/b", "v1/a", "v2/a"], true],
    );

    writeFileSync(join(shared, "b"), "22");
    rmSync(join(folder, "current"));
    link(join(folder, "v2"), "current");
    const changed = [...projectFilesIn(folder, []).stamps].filter(
      ([file, stamp]) => stamp !== before.stamps.get(file),
    );
    assert.deepEqual(changed.map(([file]) => file).sort(), ["current/a", "tests/b"]);
    assert.equal(projectFilesIn(folder, ["tests"]).stamps.has("tests/b"), false);
  });
});
