import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { replaceAll, settleApply } from "../../../src/runs/replaceAll";
import { temporaryFolder } from "../../support/editor/folders";
import { watchWrites } from "../../support/writes";

const NAMES = ["a.txt", "b.txt", "c.txt"];
const holding = (text: string) => Object.fromEntries(NAMES.map((name) => [name, `${text} ${name}`]));
const CHANGES = NAMES.map((file) => ({
  file,
  before: Buffer.from(`Old ${file}`),
  after: Buffer.from(`New ${file}`),
}));

const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder).flatMap((name) =>
      name === ".gepa" ? [] : [[name, readFileSync(join(folder, name), "utf8")]],
    ),
  );

/** Calls `before` ahead of each change that `work` makes to the disk. */
function watchingWrites(before: () => void, work: () => unknown): void {
  const stopWatching = watchWrites(before);
  try {
    work();
  } finally {
    stopWatching();
  }
}

/** The folder as a kill at each write would have left it. */
function killedAtEachWrite(folder: string, work: () => unknown): string[] {
  const copies: string[] = [];
  watchingWrites(() => {
    const copy = temporaryFolder();
    cpSync(folder, copy, { recursive: true });
    // Its process is gone.
    rmSync(join(copy, ".gepa/apply/lock"), { force: true });
    copies.push(copy);
  }, work);
  return copies;
}

function halfApplied(): string {
  const folder = temporaryFolder(holding("Old"));
  return killedAtEachWrite(folder, () => replaceAll(folder, CHANGES)).find((copy) =>
    filesIn(copy)["b.txt"].startsWith("New"),
  )!;
}

describe("an apply over several files", () => {
  it("is whole or undone after a kill at any write, and leaves no copy behind", () => {
    const folder = temporaryFolder(holding("Old"));
    const ends = killedAtEachWrite(folder, () => replaceAll(folder, CHANGES)).map((copy) => {
      const wasWhole = filesIn(copy)["c.txt"].startsWith("New");
      settleApply(copy);
      assert.deepEqual(filesIn(copy), holding(wasWhole ? "New" : "Old"));
      return wasWhole;
    });
    assert.deepEqual([new Set(ends), filesIn(folder)], [new Set([false, true]), holding("New")]);
    assert.equal(existsSync(join(folder, ".gepa/apply")), false);
  });

  it("is undone even if the undoing is killed too", () => {
    const folder = halfApplied();
    const copies = killedAtEachWrite(folder, () => assert.match(settleApply(folder)!, /has been undone\.$/));
    assert.ok(copies.length > 4);
    for (const copy of copies) {
      settleApply(copy);
      assert.deepEqual(filesIn(copy), holding("Old"));
    }
  });

  it("changes nothing where any one write fails", () => {
    const whole = temporaryFolder(holding("Old"));
    const { length } = killedAtEachWrite(whole, () => replaceAll(whole, CHANGES));
    // The last two only tidy up.
    for (let failing = 0; failing < length - 2; failing++) {
      const folder = temporaryFolder(holding("Old"));
      let count = 0;
      watchingWrites(
        () => assert.notEqual(count++, failing, "The disk is full."),
        () => assert.throws(() => replaceAll(folder, CHANGES), /disk is full.*No file was changed/),
      );
      assert.deepEqual(filesIn(folder), holding("Old"));
    }
  });

  it("never undoes what the user has edited since", () => {
    const folder = halfApplied();
    writeFileSync(join(folder, "a.txt"), "Mine");
    assert.match(settleApply(folder)!, /left as they are: a\.txt\.$/);
    assert.deepEqual(filesIn(folder), { ...holding("Old"), "a.txt": "Mine" });
  });

  it("follows no record out of the workspace", () => {
    const [folder, outside] = [halfApplied(), temporaryFolder(holding("New"))];
    const record = join(folder, ".gepa/apply/undo.json");
    writeFileSync(
      record,
      readFileSync(record, "utf8").replace('"a.txt"', JSON.stringify(join(outside, "a.txt"))),
    );
    settleApply(folder);
    assert.deepEqual(filesIn(outside), holding("New"));
  });
});
