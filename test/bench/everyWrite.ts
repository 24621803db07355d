import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { modelLookupFromFlags } from "../../src/cli/taskFromFlags";
import { Problem } from "../../src/problem";
import { bestCandidate } from "../../src/record/verdict";
import { Journal } from "../../src/runs/journal";
import { KeptReplies } from "../../src/runs/keptReplies";
import { replaceAll, settleApply } from "../../src/runs/replaceAll";
import { Seed } from "../../src/tasks/build/seed";
import { prepareRun } from "../../src/tasks/run/prepareRun";
import { prepareResume } from "../../src/tasks/run/resumeRun";
import type { Task } from "../../src/tasks/settings/readSettings";
import { parsedJson } from "../../src/text/json";
import { temporaryFolder } from "../support/editor/folders";
import { SEED } from "../support/parcels";
import { startScriptedModel, type ScriptedModel } from "../support/scriptedModel";
import { watchWrites, type Write } from "../support/writes";

const JOURNAL = join("run", "journal.jsonl");
/** The fewest rows that can confirm a gain: five are sealed. */
const ROWS = Array.from({ length: 7 }, (_, at) => ({ input: `An urgent crate ${at}`, expected: "air" }));
const FILES = { "rows.json": ROWS.slice(5), "test.json": ROWS.slice(0, 5) };
const TASK: Task = {
  targets: {},
  dataset: "rows.json",
  testset: "test.json",
  evaluators: [{ name: "checks", weight: 1, settings: { type: "checks", checks: [{ type: "equals" }] } }],
  taskModel: "task",
  reflectionModel: "reflect",
  search: { examples: false },
  budget: { maxIterations: 1 },
  concurrency: 1,
  randomSeed: 1,
};

/** A fault at each write of a short run, and of an apply over three files, in one process. */
export async function everyWrite() {
  const model = await startScriptedModel();
  try {
    return { ...(await runTable(model)), ...applyTable() };
  } finally {
    await model.close();
  }
}

async function runTable(model: ScriptedModel) {
  const paid = () => model.requests.length;
  const whole = temporaryFolder(FILES);
  const killed: { folder: string; calls: number }[] = [];
  const stopWatching = watchWrites((write) => killed.push({ folder: killedAt(write, whole), calls: paid() }));
  const healthy = await runIn(whole, model).finally(stopWatching);
  const needed = paid();
  console.log(
    `The run makes ${needed} calls and ${killed.length} writes. Its verdict: ${healthy.verdict?.status}.`,
  );

  const cutShort = async (at: number, fault: "stop" | "disk") => {
    const [folder, stop, before] = [temporaryFolder(FILES), new AbortController(), paid()];
    let count = 0;
    const stopWatching = watchWrites((write) => {
      if (count++ < at) return;
      if (fault === "stop") stop.abort();
      else refuse(write, count === at + 1);
    });
    await runIn(folder, model, stop.signal).catch(unlessExpected).finally(stopWatching);
    return { folder, calls: paid() - before };
  };
  const faults = {
    "run: a kill": (at: number) => Promise.resolve(killed[at]),
    "run: a stop": (at: number) => cutShort(at, "stop"),
    "run: a full disk": (at: number) => cutShort(at, "disk"),
  };
  const table: Record<string, object> = {};
  for (const [name, faultAt] of Object.entries(faults)) {
    const row = {
      writes: killed.length,
      "files cut": 0,
      "same result": 0,
      "recorded calls repeated": 0,
      "most paid again": 0,
    };
    for (const at of killed.keys()) {
      const { folder, calls } = await faultAt(at);
      const [recorded, before] = [callsRecordedIn(folder), paid()];
      const result = await runIn(folder, model).catch((error: unknown) => String(error));
      const isSame = isDeepStrictEqual(result, healthy);
      if (!isSame) console.log(`${name} at write ${at}:`, JSON.stringify(result));
      row["files cut"] += cutFilesIn(folder);
      row["same result"] += Number(isSame);
      row["recorded calls repeated"] += Math.max(0, recorded + paid() - before - needed);
      row["most paid again"] = Math.max(row["most paid again"], calls + paid() - before - needed);
    }
    table[name] = row;
  }
  return table;
}

/** Starts the folder's run, or goes on with it. */
async function runIn(folder: string, model: ScriptedModel, signal = new AbortController().signal) {
  const env = { XDG_STATE_HOME: join(folder, "state") };
  const lookUp = modelLookupFromFlags({ baseUrl: model.url }, {}, env);
  const given = [
    TASK,
    Seed.ofText(SEED),
    { folder, env, models: { lookUp, replies: new KeptReplies(folder) } },
    { signal },
  ] as const;
  const saved = existsSync(join(folder, JOURNAL)) ? await Journal.load(join(folder, "run")) : undefined;
  let state = saved?.state;
  if (state?.ending?.status !== "finished") {
    const prepared = await (saved ? prepareResume(saved, ...given) : prepareRun(...given));
    ({ state } = await (await prepared.start(join(folder, "run"), () => undefined)).result);
  }
  const verdict = state.verdict && (JSON.parse(JSON.stringify(state.verdict)) as typeof state.verdict);
  return { status: state.ending?.status, best: bestCandidate(state)?.components, verdict };
}

function applyTable() {
  const names = ["a.txt", "b.txt", "c.txt"];
  const holding = (text: string) => Object.fromEntries(names.map((name) => [name, `${text} ${name}`]));
  const changes = names.map((file) => ({
    file,
    before: Buffer.from(`Old ${file}`),
    after: Buffer.from(`New ${file}`),
  }));
  const applied = (before: (write: Write, folder: string) => void) => {
    const folder = temporaryFolder(holding("Old"));
    const stopWatching = watchWrites((write) => before(write, folder));
    try {
      replaceAll(folder, changes);
    } catch (error) {
      unlessExpected(error);
    } finally {
      stopWatching();
    }
    return folder;
  };
  const killed: string[] = [];
  applied((write, folder) => killed.push(killedAt(write, folder)));
  const full = killed.map((_, at) => {
    let count = 0;
    return applied((write) => count++ >= at && refuse(write, count === at + 1));
  });
  const rowOf = (folders: string[]) => {
    const row = { writes: folders.length, "files cut": 0, "same result": 0 };
    for (const folder of folders) {
      const texts = () => names.map((name) => readFileSync(join(folder, name), "utf8"));
      const areAll = (text: string) => isDeepStrictEqual(texts(), Object.values(holding(text)));
      row["files cut"] += texts().filter((text) => !/^(Old|New) .\.txt$/.test(text)).length;
      settleApply(folder);
      if (areAll("Old")) replaceAll(folder, changes);
      row["same result"] += Number(areAll("New"));
    }
    return row;
  };
  return { "apply: a kill": rowOf(killed), "apply: a full disk": rowOf(full) };
}

/** A copy of the folder as a kill halfway through this write would leave it. */
function killedAt({ file, content }: Write, folder: string): string {
  const copy = temporaryFolder();
  cpSync(folder, copy, { recursive: true });
  if (content !== undefined && typeof file === "number") appendFileSync(join(copy, JOURNAL), halfOf(content));
  else if (content !== undefined) writeFileSync(join(copy, relative(folder, String(file))), halfOf(content));
  // These name this process, which a real kill would have ended.
  for (const lock of ["run/lock", ".gepa/apply/lock"]) rmSync(join(copy, lock), { force: true });
  return copy;
}

/** On a full disk a file can still be made, renamed or removed. The write that fills it gets halfway. */
function refuse({ file, content }: Write, fillsIt: boolean): void {
  if (content === undefined) return;
  writeFileSync(file, fillsIt ? halfOf(content) : "");
  throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
}

function halfOf(content: string | Uint8Array): string | Uint8Array {
  return content.slice(0, content.length / 2);
}

function unlessExpected(error: unknown): void {
  if (!(error instanceof Problem) && (error as Error).name !== "AbortError") throw error;
}

function callsRecordedIn(folder: string): number {
  const file = join(folder, JOURNAL);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines.filter((line) => /"type":"(evaluated|tested|reflected)"/.test(line)).length;
}

/** Of the files that are read again. A kept reply that is cut is passed over, and so is a waiting copy. */
function cutFilesIn(folder: string): number {
  const isCut = (file: string, text: string) =>
    file.endsWith(".gitignore")
      ? !text.endsWith("\n")
      : file.endsWith(".jsonl")
        ? text
            .trimEnd()
            .split("\n")
            .some((line) => parsedJson(line) === undefined)
        : parsedJson(text) === undefined;
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(gitignore|jsonl?)$/.test(file) && !/replies.*\.json$/.test(file))
    .filter((file) => isCut(file, readFileSync(join(folder, file), "utf8"))).length;
}
