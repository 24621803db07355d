import { dirname, join } from "node:path/posix";
import * as vscode from "vscode";
import { needsAnswer } from "../../datasets/checkSchema";
import { DEFAULT_COLUMNS, isUnlabelled } from "../../datasets/columns";
import { UnlabelledRows } from "../../datasets/rowProblems";
import type { Problem } from "../../problem";
import type { Row } from "../../record/row";
import type { Place } from "../../targets/place";
import { settingOf, shortNameOf, type Target } from "../../targets/target";
import { columnsOf } from "../../tasks/build/rowFiles";
import { Seed } from "../../tasks/build/seed";
import { DRAFTED_ROWS, draftTest } from "../../tasks/evaluate/draftTest";
import { startsProgram } from "../../tasks/settings/evaluatorSettings";
import { entriesOf, readTask, type Task } from "../../tasks/settings/readSettings";
import type { TaskSettings } from "../../tasks/settings/schema";
import { unusedName } from "../../text/unusedName";
import type { CommandName } from "../names";
import { surroundingsOf } from "../run/surroundings";
import { withProgress } from "../views/progress";
import { readInFolder, uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { taskMeantFor } from "./brokenTasks";
import { chooseMissingModels } from "./changeModels";
import { addEvaluator, chooseEvaluator } from "./chooseEvaluator";
import { chooseMetric } from "./chooseMetric";
import { chooseColumns, chooseRows, offerToSkip } from "./chooseRows";
import { chooseTools } from "./chooseTools";
import { ask, askObjective, choose, interviews } from "./questions";

export interface ChosenTask {
  name: string;
  /** A model has just written its rows and its rubric. */
  isDrafted?: boolean;
}

/** Asks what a new task needs, and puts it in the draft. */
export async function setUpTask(draft: SettingsDraft, target: Target, place: Place): Promise<ChosenTask> {
  const meant = await taskMeantFor(draft, target);
  if (meant !== undefined) return { name: meant };
  const name = unusedName(shortNameOf(target), entriesOf(draft.raw, "gepa.tasks"));
  const objective = await askObjective(place.text.trim() === "");
  const chosen = await chooseRows(
    draft.folder,
    uriInFolder(draft.folder, target.file),
    place.text.trim() !== "",
  );
  const rows = chosen === "draft" ? undefined : chosen;
  const { evaluator, program, needs } =
    chosen === "draft"
      ? {
          evaluator: addEvaluator(
            draft,
            `${name}-critic`,
            { type: "critic", rubricFile: `${name}.rubric.md` },
            true,
          ),
        }
      : await chooseEvaluator(draft, rows?.rows, name);
  const columns = rows && needs && (await chooseColumns(rows.rows, needs, place.text));
  const labelled = needs?.includes("expected") ? rows?.rows : undefined;
  const task: TaskSettings = {
    target: settingOf(target),
    objective: objective || undefined,
    dataset: rows?.dataset,
    sheet: rows?.sheet,
    columns,
    metric: labelled && (await chooseMetric(labelled, columns?.expected ?? DEFAULT_COLUMNS.expected)),
    evaluator,
    ...program,
  };
  draft.set(["gepa.tasks", name], task);
  const read = readTask(draft.raw, name, process.env);
  const runsProgram = read.evaluators.some(({ settings }) => startsProgram(settings));
  if (!runsProgram)
    draft.set(["gepa.tasks", name], { ...task, ...(await chooseTools(read, target, draft.folder)) });
  if (rows) await askAboutBlanks(draft, name, read, rows.rows);
  await chooseMissingModels(draft, read, true);
  const budget = await chooseBudget(!runsProgram);
  if (budget) draft.set(["gepa.tasks", name, "budget"], budget);
  if (chosen === "draft") await draftFor(draft, name, evaluator, join(dirname(target.file), name));
  return { name, isDrafted: chosen === "draft" };
}

async function askAboutBlanks(draft: SettingsDraft, name: string, task: Task, rows: Row[]): Promise<void> {
  const { expected } = columnsOf(task);
  const compares = task.evaluators.some(
    ({ settings }) => settings.type === "checks" && settings.checks?.some(needsAnswer),
  );
  const blank = compares ? rows.filter((row) => isUnlabelled(row, expected)) : [];
  if (blank.length > 0 && blank.length < rows.length)
    await offerToSkip(draft, name, new UnlabelledRows(blank, expected));
}

/** The settings are saved once there are rows, since those have been paid for. After a fault, drafting goes on in the same files. */
async function draftFor(draft: SettingsDraft, name: string, critic: string, stem: string): Promise<void> {
  const task = readTask(draft.raw, name, process.env);
  const seed = await Seed.load(task.targets, (file) => readInFolder(draft.folder, file));
  for (;;) {
    const { dataset, rubricFile, rows, cutShort } = await withProgress("Setting up", (signal, onProgress) =>
      draftTest(task, seed, surroundingsOf(draft), { stem, count: DRAFTED_ROWS, signal, onProgress }),
    );
    draft.set(["gepa.tasks", name, "dataset"], dataset);
    draft.set(["gepa.evaluators", critic, "rubricFile"], rubricFile);
    if (!cutShort || !(await wantsTheRest(rows, cutShort))) return draft.save();
  }
}

async function wantsTheRest(rows: number, { message, remedy }: Problem): Promise<boolean> {
  const [rest, goOn] = ["Draft the Rest", `Go On with ${rows}`];
  const said = `Only ${rows} of ${DRAFTED_ROWS} rows were drafted.`;
  const pressed = await vscode.window.showWarningMessage(said, { modal: true, detail: message }, rest, goOn);
  if (!pressed) throw new vscode.CancellationError();
  if (pressed === rest && remedy?.action === "setKey")
    await interviews.run(undefined, () =>
      vscode.commands.executeCommand("gepa.setKey" satisfies CommandName, remedy.provider),
    );
  return pressed === rest;
}

export async function chooseBudget(usesTaskModel: boolean): Promise<TaskSettings["budget"]> {
  const standard = usesTaskModel
    ? "enough for about twenty proposals"
    : "50 runs of the command, or up to 256 if confirming a gain takes them";
  const limit = await choose("How much may one run use?", [
    { label: "The standard budget", description: standard, value: undefined },
    { label: "Light", description: "about eight proposals", value: "light" },
    { label: "Heavy", description: "about fifty proposals", value: "heavy" },
    { label: "A number of evaluator calls…", value: "maxCalls" },
    { label: "An amount in US dollars…", value: "maxCost" },
  ] as const satisfies unknown[]);
  if (limit !== "maxCalls" && limit !== "maxCost") return limit;
  const isCalls = limit === "maxCalls";
  const fits = (amount: number): boolean =>
    amount > 0 && (isCalls ? Number.isSafeInteger(amount) : Number.isFinite(amount));
  const answer = await ask(isCalls ? "The most evaluator calls" : "The most US dollars", {
    prompt: isCalls
      ? "A run stops before it would pass this limit."
      : "A run starts no call that it expects to pass this limit.",
    validateInput: (text) =>
      fits(Number(text)) ? undefined : `Enter a ${isCalls ? "whole number" : "number"} above 0.`,
  });
  return { [limit]: Number(answer) };
}
