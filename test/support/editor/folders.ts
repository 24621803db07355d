import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let parent: string | undefined;

/** A new folder outside the checkout, removed when the process ends. Values other than text are written as JSON. */
export function temporaryFolder(files: Record<string, unknown> = {}): string {
  if (parent === undefined) {
    const created = realpathSync(mkdtempSync(join(tmpdir(), "gepa-")));
    process.on("exit", () => rmSync(created, { recursive: true, force: true, maxRetries: 5 }));
    parent = created;
  }
  const folder = mkdtempSync(join(parent, "t"));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}
