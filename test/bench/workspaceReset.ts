import { execSync } from "node:child_process";
import { WorkspaceCopies } from "../../src/evaluators/workspace/workspaceCopies";
import { NO_ROW } from "../../src/record/row";
import { temporaryFolder } from "../support/editor/folders";

const RESETS = 21;
const AGENT = `for n in 0 1 2 3 4 5 6 7 8 9; do echo changed >> src/0/$n.ts; echo new > src/1/new$n.ts; done
  rm -r src/2; git add -A; git commit -qm Solved`;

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
  const times: number[] = [];
  for (let count = 0; count <= RESETS; count++) {
    const started = performance.now();
    const copy = await copies.lend({ prompt: `Version ${count}` }, NO_ROW);
    times.push(Math.round(performance.now() - started));
    execSync(AGENT, { cwd: copy.folder });
    copy.giveBack();
  }
  await copies.remove();
  const [first, ...resets] = times;
  resets.sort((one, other) => one - other);
  return {
    milliseconds: { "first copy": first, "median reset": resets[(RESETS - 1) / 2], slowest: resets.at(-1) },
  };
}
