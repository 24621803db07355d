import { relative, sep } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { ComparisonRequest, Version } from "../../runs/header";
import { savedRunFolders } from "../../runs/runFolders";
import { commitsOf, type Commit } from "../../tasks/compare/git";
import { judgesOutput } from "../../tasks/settings/evaluatorSettings";
import type { Task } from "../../tasks/settings/readSettings";
import { chooseCandidate } from "../run/savedRuns";
import type { Services } from "../services";
import { lensText } from "../views/lens";
import { nameInFolder, uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { askModel } from "./chooseModel";
import { ask, choose, required, type Choice } from "./questions";

type Other = Omit<ComparisonRequest, "confirms">;
type Pick = () => Promise<Other> | Other;

const MOST_LISTED = 30;

/** Asks what to set a task's prompt against. It offers only what this workspace has. */
export async function chooseOther(draft: SettingsDraft, task: Task, services: Services): Promise<Other> {
  const { folder } = draft;
  const files = Object.values(task.targets).map(({ file }) => file);
  const paths = files.map((file) => uriInFolder(folder, file).fsPath);
  const commits = await commitsOf(folder.uri.fsPath, files[0] ?? "", MOST_LISTED);
  const runs = (await savedRunFolders(folder.uri.fsPath, task.name)).slice(0, MOST_LISTED);
  const isUnsaved = vscode.workspace.textDocuments.some(
    ({ uri, isDirty }) => isDirty && paths.includes(uri.fsPath),
  );
  const version = (
    label: string,
    description: string,
    pick: () => Promise<Version> | Version,
  ): Choice<Pick> => ({
    ...{ label, description },
    value: async () => ({ against: await pick() }),
  });
  const choices = [
    commits.length > 0 && version("The last commit", "HEAD", () => ({ kind: "revision", revision: "HEAD" })),
    isUnsaved && version("The saved file", "without your unsaved edits", () => ({ kind: "saved" })),
    commits.length > 0 && version("An earlier commit or a branch…", "", () => chooseRevision(commits)),
    version("Another file…", "", () => chooseFile(folder)),
    runs.length > 0 && version("A version from a run…", "", () => chooseFromRun(runs, folder, services)),
    version("No prompt", "what the model does with the example alone", () => ({ kind: "none" })),
    {
      label: "Another model…",
      description: "the same prompt, with each model's cost and time",
      value: async (): Promise<Other> => ({
        against: { kind: "same" },
        model: runsProgram(task)
          ? await askProgramModel()
          : await askModel("task", draft, ["Which other model?", "Your settings stay as they are"]),
      }),
    },
  ];
  const offered = choices.filter((choice) => choice !== false);
  return (await choose<Pick>("Compare your prompt with what?", offered, "Your unsaved edits count"))();
}

function askProgramModel(): Promise<string> {
  return ask("Which other model?", {
    prompt: "Your program is given each side's name in the variable GEPA_TASK_MODEL.",
    validateInput: required("Name a model."),
  });
}

function runsProgram({ outputCommand, evaluators }: Task): boolean {
  return outputCommand !== undefined || !evaluators.some(({ settings }) => judgesOutput(settings));
}

async function chooseRevision(commits: readonly Commit[]): Promise<Version> {
  const chosen = await choose<string | undefined>("Which commit?", [
    { label: "Type a branch, tag or commit…", alwaysShow: true, value: undefined },
    ...commits.map(({ hash, subject, age }) => ({
      label: lensText(subject),
      description: `${hash.slice(0, 7)}, ${age}`,
      value: hash,
    })),
  ]);
  const revision =
    chosen ?? (await ask("Which revision?", { placeHolder: "main", validateInput: required("Name one.") }));
  return { kind: "revision", revision };
}

async function chooseFile(folder: vscode.WorkspaceFolder): Promise<Version> {
  const [uri] = (await vscode.window.showOpenDialog({ defaultUri: folder.uri, openLabel: "Compare" })) ?? [];
  if (!uri) throw new vscode.CancellationError();
  return { kind: "file", file: nameInFolder(folder, uri) };
}

async function chooseFromRun(
  folders: readonly string[],
  { uri }: vscode.WorkspaceFolder,
  { library }: Services,
): Promise<Version> {
  const summaries = await Promise.all(folders.map((folder) => library.summaryOf(folder)));
  const choices = summaries.flatMap(({ time, short, folder }) =>
    time === undefined
      ? []
      : { label: new Date(time).toLocaleString(vscode.env.language), description: short, value: folder },
  );
  if (choices.length === 0) throw new Problem("input", "No run of this task has a version to compare with.");
  const folder = await choose("Which run?", choices, "Newest first");
  const candidate = await chooseCandidate(await library.open(folder));
  return { kind: "run", folder: relative(uri.fsPath, folder).replaceAll(sep, "/"), candidate };
}
