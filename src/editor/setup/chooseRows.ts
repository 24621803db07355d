import { basename, dirname, relative, sep } from "node:path";
import * as vscode from "vscode";
import {
  cellOf,
  columnNames,
  DEFAULT_COLUMNS,
  likeliestFirst,
  matchingName,
  type Columns,
} from "../../datasets/columns";
import { loadRows, sheetsOf } from "../../datasets/loadRows";
import { ROW_FILE_EXTENSIONS } from "../../datasets/openSource";
import type { UnlabelledRows } from "../../datasets/rowProblems";
import type { Row } from "../../record/row";
import { placeholdersIn } from "../../requests/placeholders";
import { counted } from "../../text/figures";
import { lensText } from "../views/lens";
import { nameInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { askOtherwise, choose, type Choice } from "./questions";

export interface ChosenRows {
  dataset: string;
  sheet?: string;
  rows: Row[];
}

const EXTENSIONS = ROW_FILE_EXTENSIONS.map((extension) => extension.slice(1));
const NOT_DATA_FOLDERS = "**/{.*,node_modules,venv,dist,out,build,target}/**";
const NOT_DATA_FILES =
  /^(?:\..*|(?:package|composer|deno)(?:-lock)?\.json|(?:pnpm-.*|(?:docker-)?compose.*|mkdocs)\.ya?ml|[tj]sconfig.*\.json)$/;
const HOLDS_ITS_TESTS = /\.prompt\.ya?ml$|\/promptfoo[^/]*$/i;
const MOST_FOUND = 2000;
const MOST_OFFERED = 30;

/** Undefined if the task has no rows, and "draft" if a model is to write them. */
export async function chooseRows(
  folder: vscode.WorkspaceFolder,
  prompt: vscode.Uri,
  mayDraft: boolean,
): Promise<ChosenRows | "draft" | undefined> {
  const choice = await choose(
    "Which examples should it be tried on?",
    offers(folder, prompt, mayDraft),
    "A spreadsheet, a CSV, JSON or YAML file, or promptfoo's tests",
  );
  if (choice === "none") return undefined;
  if (choice === "draft") return choice;
  const dataset = choice === "browse" ? await browse(folder, prompt) : nameInFolder(folder, choice);
  const sheets = (await sheetsOf(folder.uri.fsPath, dataset)).map(({ name, lines }) => ({
    label: lensText(name),
    description: counted(lines, "line"),
    value: name,
  }));
  const sheet =
    sheets.length > 1 ? await choose("Which sheet has the examples?", sheets, dataset) : undefined;
  return { dataset, sheet, rows: (await loadRows(folder.uri.fsPath, dataset, { sheet })).rows };
}

/** Throws the fault again if the user would rather fill them in. */
export async function offerToSkip(draft: SettingsDraft, task: string, fault: UnlabelledRows): Promise<void> {
  const choices = [
    { label: "Leave those rows out", detail: lensText(fault.summary), value: true },
    { label: "I will fill them in", value: false },
  ];
  if (!(await choose("Some rows have no right answer", choices))) throw fault;
  draft.set(["gepa.tasks", task, "skipUnlabelled"], true);
}

/** Asks only about the columns that are needed and don't have their usual names. The likeliest comes first. */
export async function chooseColumns(
  rows: readonly Row[],
  needs: readonly (keyof Columns)[],
  prompt: string,
): Promise<Partial<Columns> | undefined> {
  const questions = { input: "Which column is the input?", expected: "Which column is the right answer?" };
  const names = columnNames(rows).filter((name) => name !== "checks");
  const inPrompt = placeholdersIn(prompt, () => true).flatMap(
    ({ name }) => matchingName(names, name) ?? matchingName(names, name.replace(/\..*/, "")) ?? [],
  );
  const columns: Partial<Columns> = {};
  for (const role of needs) {
    const isLogged = rows[0] !== undefined && cellOf(rows[0], DEFAULT_COLUMNS[role]) !== undefined;
    if (
      isLogged ||
      matchingName(names, DEFAULT_COLUMNS[role]) !== undefined ||
      (role === "input" && inPrompt.length > 0)
    )
      continue;
    const taken = [
      columns.input,
      ...inPrompt,
      ...[DEFAULT_COLUMNS.input, DEFAULT_COLUMNS.expected].map((name) => matchingName(names, name)),
    ];
    const choices = likeliestFirst(
      role,
      names.filter((name) => !taken.includes(name)),
      rows,
    ).map((name) => ({
      label: name,
      description: lensText((rows[0] && cellOf(rows[0], name)) ?? ""),
      value: name,
    }));
    // With no column left to offer, the check of the rows will say which is missing.
    if (choices.length > 0) columns[role] = await choose(questions[role], choices);
  }
  return Object.keys(columns).length > 0 ? columns : undefined;
}

async function offers(
  folder: vscode.WorkspaceFolder,
  prompt: vscode.Uri,
  mayDraft: boolean,
): Promise<Choice<vscode.Uri | "browse" | "draft" | "none">[]> {
  const found = await vscode.workspace.findFiles(
    new vscode.RelativePattern(folder, `**/*.{${EXTENSIONS.join(",")}}`),
    NOT_DATA_FOLDERS,
    MOST_FOUND,
  );
  const distance = (uri: vscode.Uri): number =>
    relative(dirname(prompt.fsPath), uri.fsPath).split(sep).length;
  const nearby = found
    .filter(
      (uri) =>
        (uri.fsPath !== prompt.fsPath || HOLDS_ITS_TESTS.test(uri.path)) &&
        !NOT_DATA_FILES.test(basename(uri.fsPath)),
    )
    .sort((one, other) => distance(one) - distance(other) || one.path.localeCompare(other.path))
    .slice(0, MOST_OFFERED);
  return [
    ...nearby.map((uri) => ({ label: nameInFolder(folder, uri), value: uri })),
    { label: "Another file…", alwaysShow: true, value: "browse" },
    ...(mayDraft
      ? [
          {
            label: "Draft some for me",
            description: "a model writes inputs and a rubric, and you check them",
            value: "draft" as const,
          },
        ]
      : []),
    { label: "No examples", description: "the text itself is scored", value: "none" },
  ];
}

function browse(folder: vscode.WorkspaceFolder, prompt: vscode.Uri): Promise<string> {
  return askOtherwise("Which file?", async () => {
    const [uri] =
      (await vscode.window.showOpenDialog({
        defaultUri: vscode.Uri.joinPath(prompt, ".."),
        filters: { Rows: EXTENSIONS },
      })) ?? [];
    return uri && nameInFolder(folder, uri);
  });
}
