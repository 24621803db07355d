import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "../../scripts/tools/paths";
import { temporaryFolder } from "./editor/folders";
import { standInAgent } from "./programModel";

/** Puts the shipped examples and their settings in a folder, with the OpenAI SDK installed. */
export function copyExamples(folder: string): void {
  for (const name of [".vscode", "retrieval", "coding"])
    cpSync(join(ROOT, "examples", name), join(folder, name), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(ROOT, "node_modules/openai"), join(folder, "node_modules/openai"), "junction");
}

/** A PATH on which `claude` is the stand-in agent. */
export function pathWithAgent(keepsRules: string): string {
  const tasks = readFileSync(join(ROOT, "examples/coding/tasks.jsonl"), "utf8");
  const bin = temporaryFolder({ claude: standInAgent(tasks, keepsRules), "package.json": {} });
  chmodSync(join(bin, "claude"), 0o755);
  return [bin, process.env.PATH].join(delimiter);
}
