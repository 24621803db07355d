import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { build } from "../../scripts/tools/build";
import { ROOT } from "../../scripts/tools/paths";
import { temporaryFolder } from "../support/editor/folders";

const TICKET = "The dock did not take my bike";
const FILES = {
  "900k.csv": () => `input,expected\n${`${TICKET} back this morning,team\n`.repeat(900_000)}`,
  "900k.jsonl": () => `{"input":"${TICKET} back"}\n`.repeat(900_000),
  "900k.json": () => `[${`{"input":"${TICKET} back"},`.repeat(900_000)}{}]`,
  "900k.yaml": () => `- input: ${TICKET} back today\n`.repeat(900_000),
  "tiny.csv": () => "a,b\n".repeat(1e7),
  "tiny.jsonl": () => "{}\n".repeat(13e6),
  "large.csv": () => "a".repeat(60e6),
};
const TELLS_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** The time and memory that `gepa rows` takes to refuse a file past the limits, its own start included. */
export async function oversize() {
  await build();
  const [cwd, table] = [temporaryFolder(), {}];
  for (const [file, content] of Object.entries(FILES)) {
    writeFileSync(join(cwd, file), content());
    const args = ["--import", TELLS_MEMORY, join(ROOT, "dist", "cli.js"), "rows", file];
    const { stdout, stderr, durationMs } = await execa(process.execPath, args, { cwd, reject: false });
    table[file] = {
      refused: stderr.includes("limit"),
      seconds: Math.round(durationMs) / 1000,
      MB: Math.round(Number(stdout) / 1024),
    };
    rmSync(join(cwd, file));
  }
  return table;
}
