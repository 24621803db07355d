import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { KeptReplies } from "../../src/runs/keptReplies";
import { Seed } from "../../src/tasks/build/seed";
import { prepareComparison } from "../../src/tasks/compare/prepareComparison";
import type { Task } from "../../src/tasks/settings/readSettings";
import { parcelRows } from "../support/cli";
import { temporaryFolder } from "../support/editor/folders";
import { commitAll } from "../support/git";
import { LEARNED_RULE, SEED } from "../support/parcels";
import { startScriptedModel } from "../support/scriptedModel";

const EDITS = {
  "First compare": `${SEED}${LEARNED_RULE}\n`,
  "After one more edit": `${SEED}${LEARNED_RULE}\nBe brief.\n`,
  "Again, unchanged": `${SEED}${LEARNED_RULE}\nBe brief.\n`,
};

/** The calls that each comparison with HEAD really makes, for a scripted model and for a program. */
export async function comparisons() {
  const model = await startScriptedModel();
  const table: Record<string, Record<string, number>> = {};
  for (const outputCommand of [undefined, "echo road"]) {
    const folder = temporaryFolder({ "prompt.md": SEED, "rows.json": parcelRows(60) });
    commitAll(folder);
    const read = (file: string) => readFile(join(folder, file), "utf8");
    const task: Task = {
      ...{
        targets: { prompt: { file: "prompt.md" } },
        dataset: "rows.json",
        taskModel: "task",
        outputCommand,
      },
      evaluators: [{ name: "labels", weight: 1, settings: { type: "checks", checks: [{ type: "equals" }] } }],
    };
    const endpoint = { provider: { name: "scripted", baseUrl: model.url } };
    const models = {
      lookUp: async (name: string) => ({ endpoint, model: name }),
      replies: new KeptReplies(folder),
    };
    for (const [name, text] of Object.entries(EDITS)) {
      writeFileSync(join(folder, "prompt.md"), text);
      const prepared = await prepareComparison(
        task,
        await Seed.load(task.targets, read),
        { folder, env: process.env, models },
        {
          against: { kind: "revision", revision: "HEAD" },
          confirms: false,
          read,
          signal: new AbortController().signal,
        },
      );
      const { spending } = (await (await prepared.start(prepared.folder, () => undefined)).result).state;
      (table[outputCommand ? "program" : "model"] ??= {})[name] =
        (spending.task ?? spending.evaluator)?.calls ?? 0;
    }
  }
  await model.close();
  return table;
}
