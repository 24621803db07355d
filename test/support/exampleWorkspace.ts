import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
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

/** The path of the stand-in agent, which is named `claude`. */
export function agentThatKeepsRules(when: string): string {
  const tasks = readFileSync(join(ROOT, "examples/coding/tasks.jsonl"), "utf8");
  const agent = join(temporaryFolder({ claude: standInAgent(tasks, when), "package.json": {} }), "claude");
  chmodSync(agent, 0o755);
  return agent;
}
