import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { WorkspaceCopies } from "../../src/evaluators/workspace/workspaceCopies";
import { NO_ROW } from "../../src/record/row";
import { temporaryFolder } from "../support/editor/folders";

const RESETS = 21;
const AGENT = `for n in 0 1 2 3 4 5 6 7 8 9; do echo changed >> src/0/$n.ts; echo new > src/1/new$n.ts; done
  rm -r src/2; git add -A; git commit -qm Solved`;

/** Of this process and of those that it has run, such as git. A busy machine changes it little. Linux only. */
function processorMs(): number {
  if (process.platform !== "linux") return NaN;
  const ticks = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(11, 15);
  return 10 * ticks.reduce((total, one) => total + Number(one), 0);
}

/** The time to make a used copy of 5,000 files clean again, with a new candidate and a new repository. */
export async function workspaceReset() {
  const files = Array.from({ length: 5000 }, (_, at) => [
    `src/${Math.floor(at / 25)}/${at % 25}.ts`,
    `export const value = ${at};\n`.repeat(80),
  ]);
  const folder = temporaryFolder({ ...Object.fromEntries(files), "AGENTS.md": "" });
  const copies = await WorkspaceCopies.plan(folder, {
    filesWith: ({ prompt = "" }) => new Map([["AGENTS.md", prompt]]),
  });
  const times = { clock: [] as number[], processor: [] as number[] };
  for (let count = 0; count <= RESETS; count++) {
    const [started, used] = [performance.now(), processorMs()];
    const copy = await copies.lend({ prompt: `Version ${count}` }, NO_ROW);
    times.clock.push(Math.round(performance.now() - started));
    times.processor.push(processorMs() - used);
    execSync(AGENT, { cwd: copy.folder });
    copy.giveBack();
  }
  await copies.remove();
  const summary = ([first, ...resets]: number[]) => {
    resets.sort((one, other) => one - other);
    return { "first copy, ms": first, "median reset": resets[(RESETS - 1) / 2], slowest: resets.at(-1) };
  };
  return { clock: summary(times.clock), processor: summary(times.processor) };
}
