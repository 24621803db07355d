import { Problem } from "../problem";
import { resultInShort, resultSentence } from "../reports/verdictText";
import { Journal } from "../runs/journal";
import { isLocked } from "../runs/lock";
import { savedRunFolders } from "../runs/runFolders";
import { PromptFinder } from "../tasks/find/promptFinder";
import { readSettingsFiles } from "./settingsFiles";
import { print, printJson, tell } from "./terminal";

interface LastRun {
  runDir: string;
  verdict: string | null;
  summary: string;
  sentence: string;
}

const PREVIEW_LENGTH = 100;

/** `gepa targets`: the likely prompts of this folder, each as `--seed` takes it. */
export async function targetsCommand({ json }: { json?: boolean }): Promise<void> {
  const folder = process.cwd();
  const prompts = await new PromptFinder(folder).list(await readSettingsFiles(folder, process.env));
  const lastRuns = new Map<string, LastRun | null>();
  for (const task of new Set(prompts.flatMap(({ tasks }) => tasks)))
    lastRuns.set(task, await lastRunOf(folder, task));
  const targets = prompts.map(({ spec, target, line, text, tasks, problem }) => ({
    target: spec,
    file: target.file,
    line,
    text,
    tasks: tasks.map((name) => ({ name, lastRun: lastRuns.get(name) ?? null })),
    ...(problem !== undefined && { problem }),
  }));
  if (json) printJson({ targets });
  else if (targets.length === 0)
    tell(
      "No likely prompt was found here. Any string can still be given to --seed, as FILE#NAME or FILE:LINE.",
    );
  else {
    const lines = targets.flatMap(({ target, text, tasks, problem }) => [
      target,
      `  ${problem ?? previewOf(text)}`,
      ...tasks.map(
        ({ name, lastRun }) => `  Task ${name}, ${lastRun ? `last run: ${lastRun.summary}` : "not yet run"}`,
      ),
    ]);
    print(lines.join("\n"));
  }
}

async function lastRunOf(workspace: string, task: string): Promise<LastRun | null> {
  for (const runDir of await savedRunFolders(workspace, task)) {
    const run = await Journal.load(runDir).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      tell(`Warning: ${error.message}`);
    });
    if (run?.journal.header.task !== task || isLocked(runDir)) continue;
    const { state } = run;
    return {
      runDir,
      verdict: state.verdict?.status ?? null,
      summary: resultInShort(state),
      sentence: resultSentence(state),
    };
  }
  return null;
}

function previewOf(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim());
  return characters.slice(0, PREVIEW_LENGTH).join("") + (characters.length > PREVIEW_LENGTH ? "…" : "");
}
