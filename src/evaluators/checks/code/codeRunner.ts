import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import * as z from "zod";
import { labelOfProgram, type Program } from "../../../datasets/codeCheck";
import { Problem, problemInFile } from "../../../problem";
import { clip } from "../../../text/clip";
import { parsedJson } from "../../../text/json";
import { failedCommand } from "../../commandOutput";
import { RowFailed } from "../../scorer";
import { IS_WINDOWS, runInShell } from "../../shell";
import { RUNNERS } from "./runners";

const replySchema = z.object({
  value: z.json().optional(),
  /** What the code threw. */
  error: z.string().optional(),
  /** The program that could not be loaded. */
  unfit: z.number().optional(),
});
export type CodeReply = z.infer<typeof replySchema>;

/** Paths travel in variables, so that nothing needs quoting. */
const COMMAND = IS_WINDOWS ? '"%GEPA_PROGRAM%" "%GEPA_RUNNER%"' : '"$GEPA_PROGRAM" "$GEPA_RUNNER"';
const SHOWN_CODE = 200;

/** Runs the code of assertions, each call in a process of its own. */
export class CodeRunner {
  constructor(private readonly place: { folder: string; env: NodeJS.ProcessEnv; timeoutSeconds: number }) {}

  /** Throws unless each can be loaded. A missing import would otherwise be paid for as a wrong answer. */
  async check(programs: readonly Program[], transforms: readonly Program[]): Promise<void> {
    const all = [
      ...programs.map((one) => named(one, "get_assert")),
      ...transforms.map((one) => named(one, "get_transform")),
    ];
    for (const language of new Set(all.map((one) => one.language))) {
      const own = all.filter((one) => one.language === language);
      await this.run(language, own, undefined, new AbortController().signal).catch((error: unknown) => {
        throw error instanceof RowFailed
          ? new Problem("input", `The ${language} assertions can't be loaded. ${error.message}`)
          : error;
      });
    }
  }

  assert(program: Program, given: unknown[], signal: AbortSignal): Promise<CodeReply> {
    return this.run(program.language, [named(program, "get_assert")], given, signal);
  }

  transform(program: Program, given: unknown[], signal: AbortSignal): Promise<CodeReply> {
    return this.run(program.language, [named(program, "get_transform")], given, signal);
  }

  private async run(
    language: Program["language"],
    programs: readonly Program[],
    given: unknown[] | undefined,
    signal: AbortSignal,
  ): Promise<CodeReply> {
    const { folder: cwd, timeoutSeconds } = this.place;
    const scratch = await mkdtemp(join(tmpdir(), "gepa-"));
    try {
      const runner = join(scratch, RUNNERS[language].file);
      await writeFile(runner, RUNNERS[language].source);
      await writeFile(join(scratch, "request.json"), JSON.stringify({ programs, given }));
      const env = { ...this.place.env, ...this.variablesFor(language), GEPA_RUNNER: runner };
      const { failure, stdout, stderr } = await runInShell(COMMAND, { cwd, env, timeoutSeconds, signal });
      signal.throwIfAborted();
      const written = await readFile(join(scratch, "reply.json"), "utf8").catch(() => "");
      const reply = replySchema.safeParse(parsedJson(written)).data;
      if (!reply)
        throw new RowFailed(failedCommand(`The code gave no result. ${failure ?? ""}`, stdout, stderr).error);
      const unfit = programs[reply.unfit ?? -1];
      if (unfit) throw unfitProgram(unfit, reply.error ?? "");
      return reply;
    } finally {
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  private variablesFor(language: Program["language"]): NodeJS.ProcessEnv {
    // In the editor, our own program is Electron.
    if (language === "javascript") return { GEPA_PROGRAM: process.execPath, ELECTRON_RUN_AS_NODE: "1" };
    const { PROMPTFOO_PYTHON: chosen, PATH: path } = this.place.env;
    const names = chosen ? [chosen] : IS_WINDOWS ? ["python", "py"] : ["python3", "python"];
    const program = names.map((name) => which.sync(name, { nothrow: true, path })).find(Boolean);
    if (!program)
      throw new Problem(
        "input",
        `The python assertions can't run: ${names.join(" or ")} was not found. Name your Python in PROMPTFOO_PYTHON.`,
      );
    return { GEPA_PROGRAM: program, PYTHONDONTWRITEBYTECODE: "1", PYTHONUTF8: "1" };
  }
}

/** A Python file has no default export, so promptfoo gives its function a name. */
function named(program: Program, usual: string): Program {
  return "file" in program && program.language === "python" ? { name: usual, ...program } : program;
}

function unfitProgram(program: Program, error: string): Problem {
  const cause = `can't be loaded: ${error.replace(/\.$/, "")}.`;
  return "file" in program
    ? problemInFile(program.file, undefined, `this assertion's code ${cause}`)
    : new Problem(
        "input",
        `The ${program.language} code "${clip(labelOfProgram(program), SHOWN_CODE)}" ${cause}`,
      );
}
