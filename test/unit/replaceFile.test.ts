import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { prepareReplacement, replaceFile } from "../../src/replaceFile";
import { temporaryFolder } from "../support/editor/folders";

describe("replacing a file", () => {
  it("writes through a link, and keeps the file's permissions", () => {
    const folder = temporaryFolder({ "real.sh": "old" });
    const [real, link] = [join(folder, "real.sh"), join(folder, "link.sh")];
    chmodSync(real, 0o775);
    symlinkSync("real.sh", link);
    replaceFile(link, "new");
    assert.deepEqual(
      [readFileSync(real, "utf8"), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()],
      ["new", 0o775, true],
    );
  });

  it("makes a new file with its folders, and with the permissions asked for", () => {
    const file = join(temporaryFolder(), "a", "b", "note.json");
    replaceFile(file, "{}", 0o600);
    assert.deepEqual([readFileSync(file, "utf8"), statSync(file).mode & 0o777], ["{}", 0o600]);
  });

  it("leaves no trace when it is discarded", async () => {
    const folder = temporaryFolder({ "a.md": "old" });
    prepareReplacement(join(folder, "a.md"), "new").discard();
    assert.deepEqual([readdirSync(folder), await readFile(join(folder, "a.md"), "utf8")], [["a.md"], "old"]);
  });

  it("writes into a pipe, which stays one", async () => {
    const pipe = join(temporaryFolder(), "pipe");
    await execa`mkfifo ${pipe}`;
    const reader = execa`cat ${pipe}`;
    replaceFile(pipe, "text");
    assert.deepEqual([(await reader).stdout, statSync(pipe).isFIFO()], ["text", true]);
  });
});
