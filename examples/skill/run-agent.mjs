// Gives the candidate skill to an agent, in a folder of its own, and prints what the agent makes of one task.
// The arguments are the agent's command. It must read its task from standard input.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const SKILL = ".claude/skills/commit-subject/SKILL.md";
const [agent, ...flags] = process.argv.slice(2);
// The candidate is the skill's body. Its header is kept out of the search.
const [header] = /^---[^]*?\n---/.exec(readFileSync(new URL("SKILL.md", import.meta.url), "utf8"));
const body = readFileSync(process.env.GEPA_CANDIDATE_FILE, "utf8");
const { input } = JSON.parse(readFileSync(process.env.GEPA_EXAMPLE_FILE, "utf8"));

const cwd = mkdtempSync(join(tmpdir(), "skill-"));
mkdirSync(dirname(join(cwd, SKILL)), { recursive: true });
writeFileSync(join(cwd, SKILL), `${header}\n\n${body}`);
const task = `Follow the skill in ${SKILL} for this change: ${input}`;
// On Windows an agent from npm is a batch file, which only a shell can start.
const shell = process.platform === "win32";
const { status, error } = spawnSync(agent, flags, { cwd, shell, input: task, stdio: ["pipe", "inherit", "inherit"] });
rmSync(cwd, { recursive: true });

if (status !== 0) console.error(`The agent "${agent}" failed: ${error?.message ?? `exit code ${status}`}`);
process.exitCode = status ?? 1;
