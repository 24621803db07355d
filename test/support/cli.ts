import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../scripts/tools/paths";
import { cellOf } from "../../src/datasets/columns";
import type { JsonResult } from "../../src/reports/result";
import { loadTaskRows } from "../../src/tasks/build/taskRows";
import { isolatedEnvironment } from "./editor/environment";
import { temporaryFolder } from "./editor/folders";
import { LEARNED_RULE, ROWS_CSV, SEED } from "./parcels";
import { startScriptedModel, type ChatRequest, type ScriptOptions } from "./scriptedModel";

export const SEED_FLAGS = ["--seed", "seed.txt"];
/** The parcels task on eight rows, which are too few to seal any. */
export const FEW_ROWS = [...SEED_FLAGS, "--scorer", "equals", "--dataset", "few.csv"];
/** The same on sixty rows. Eighteen are sealed, and the seed gets nine of those wrong. */
export const MANY_ROWS = [...SEED_FLAGS, "--scorer", "equals", "--dataset", "many.json"];
/** A command that gives 1 to a text with the rule, and 0 to any other. */
export const HAS_RULE = `grep -c "${LEARNED_RULE}" "$GEPA_CANDIDATE_FILE" | sed "s/^[1-9].*/1/"`;

let bundled: Promise<string> | undefined;

/** Built from the sources, so that no test depends on what is in dist/. */
async function bundle(): Promise<string> {
  const outdir = join(temporaryFolder({ "package.json": { type: "module" } }), "dist");
  await execa(process.execPath, ["esbuild.js", outdir], { cwd: ROOT });
  return join(outdir, "cli.js");
}

/** Every other parcel is urgent. Each has a code that is part of no other text. */
export function parcelRows(count: number): { input: string; expected: string }[] {
  return Array.from({ length: count }, (_, index) =>
    index % 2 === 0
      ? { input: `An urgent crate #${index}#`, expected: "air" }
      : { input: `A slow crate #${index}#`, expected: "road" },
  );
}

/** A script whose every reflection is this edit of the parent. */
export function proposing(edit: (parent: string, count: number) => string): ScriptOptions["reply"] {
  let count = 0;
  return ({ model, messages }) => {
    const parent = /<current>\n([^]*?)\n<\/current>/.exec(messages[0].content)?.[1];
    return model === "reflect" && parent ? `<proposal>\n${edit(parent, ++count)}\n</proposal>` : undefined;
  };
}

/** A model that no rule helps, and that learns from any worked example. */
export const learnsFromExamples: ScriptOptions["reply"] = ({ model, messages: [system, input] }) => {
  if (model !== "task") return undefined;
  return system.content.includes("Output: air") && input.content.includes("urgent") ? "air" : "road";
};

export const inputOf = ({ messages }: ChatRequest): string => messages.at(-1)!.content;

/** Gives a way to make folders of the parcels task, each with a scripted model that lasts for one test. */
export function useProjects() {
  const closers: (() => unknown)[] = [];
  afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

  return async (files: Record<string, unknown> = {}, script: ScriptOptions = {}) => {
    const cli = await (bundled ??= bundle());
    const folder = temporaryFolder({
      "seed.txt": SEED,
      "few.csv": ROWS_CSV,
      "many.json": parcelRows(60),
      ...files,
    });
    const model = await startScriptedModel(script);
    const { env, close } = await isolatedEnvironment();
    closers.push(close, model.close);

    const gepa = (args: string[], input = "") => {
      const child = execa(process.execPath, [cli, ...args], {
        cwd: folder,
        env,
        input,
        reject: false,
        stripFinalNewline: false,
      });
      closers.push(() => child.kill());
      return child;
    };
    /** As on a disk that is nearly full: a write stops short where a file reaches this size. */
    const withRoomFor = (kilobytes: number, args: string[], redirection = "") => {
      // The limit also sends a signal, which a full disk doesn't.
      const node = [process.execPath, "--import", 'data:text/javascript,process.on("SIGXFSZ",()=>{})'];
      const script = `ulimit -f ${kilobytes}; "$@" ${redirection}`;
      return execa("bash", ["-c", script, "-", ...node, cli, ...args], {
        cwd: folder,
        env,
        input: "",
        reject: false,
      });
    };
    const models = ["--base-url", model.url, "--task-model", "task", "--reflection-model", "reflect"];
    const optimize = (args: string[], input?: string) =>
      gepa(["optimize", ...models, "--random-seed", "1", ...args], input);
    return {
      folder,
      model,
      env,
      gepa,
      optimize,
      withRoomFor,
      models,
      cli,
      write: (file: string, text: string) => writeFileSync(join(folder, file), text),
      /** Any command that takes --json. */
      jsonOf: async (args: string[]) => {
        const { stdout, stderr, exitCode } = await gepa([...args, "--json"]);
        return { ...JSON.parse(stdout), stderr, exitCode };
      },
      /** Parsing the whole of standard output shows that it holds exactly one result. */
      json: async (args: string[]) => {
        const { stdout, stderr, exitCode } = await optimize([...args, "--json"]);
        return { ...(JSON.parse(stdout) as JsonResult & { runDir: string }), stderr, exitCode };
      },
      read: (file: string) => readFileSync(join(folder, file), "utf8"),
      requestsTo: (name: string) => model.requests.filter((request) => request.model === name),
      /** The inputs of many.json that a run seals. */
      sealedInputs: async () => {
        const { sealed } = await loadTaskRows({ dataset: "many.json", targets: {}, evaluators: [] }, folder);
        return sealed.map((row) => cellOf(row, "input")!);
      },
    };
  };
}
