import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Columns } from "../../../src/datasets/columns";
import { loadRows } from "../../../src/datasets/loadRows";

/** A temporary folder that lasts for the enclosing `describe`, and a way to load rows from a file in it. */
export function useScratch() {
  const scratch = {
    folder: "",
    load(file: string, content: string | Uint8Array, columns?: Partial<Columns>) {
      writeFileSync(join(scratch.folder, file), content);
      return loadRows(scratch.folder, file, columns);
    },
  };
  before(() => {
    scratch.folder = mkdtempSync(join(tmpdir(), "gepa rows "));
  });
  after(() => rmSync(scratch.folder, { recursive: true }));
  return scratch;
}
