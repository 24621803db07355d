import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { PromptFinder } from "../../src/tasks/find/promptFinder";

const FILES = 5000;

const CODE = {
  py: (n: number) =>
    `def step${n}(a, b):\n    log.info(f"Step ${n} has begun for {a}")\n    return g({"k": a + b}, x="y")\n\n`,
  ts: (n: number) =>
    `function step${n}(a: number) {\n  log(\`Step ${n} has begun for \${a}\`);\n  return g({ k: a }, "y");\n}\n\n`,
};
const PROMPT = {
  py: 'agent = Agent(instructions="Sort each parcel by its town.")\n',
  ts: 'const agent = new Agent({ instructions: "Sort each parcel by its town." });\n',
};

/** Lists a workspace of 5,000 files of 100 lines, first with nothing known, and then again. */
export async function promptSpeed() {
  const table = {};
  for (const every of [50, 10, 2]) {
    const folder = mkdtempSync(join(tmpdir(), "gepa-prompts-"));
    for (let n = 0; n < FILES; n++) {
      const kind = Math.floor(n / 100) % 2 === 0 ? "py" : "ts";
      const code = Array.from({ length: 22 }, (_, step) => CODE[kind](step)).join("");
      mkdirSync(join(folder, `part${n % 200}`), { recursive: true });
      writeFileSync(
        join(folder, `part${n % 200}`, `file${n}.${kind}`),
        code + (n % every === 0 ? PROMPT[kind] : ""),
      );
    }
    const finder = new PromptFinder(folder);
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const timed = async () => {
      const [started, cpu] = [performance.now(), process.cpuUsage()];
      const { length } = await finder.list({});
      const { user, system } = process.cpuUsage(cpu);
      return { length, ms: Math.round(performance.now() - started), cpu: Math.round((user + system) / 1000) };
    };
    const [first, again] = [await timed(), await timed()];
    delay.disable();
    rmSync(folder, { recursive: true });
    table[`${FILES / every} files with a prompt`] = {
      listed: first.length,
      "first ms": first.ms,
      "its CPU ms": first.cpu,
      "again ms": again.ms,
      "longest block ms": Math.round(delay.max / 1e6),
    };
  }
  return table;
}
