import { basename, dirname, relative, sep } from "node:path";
import * as vscode from "vscode";
import { cellOf, columnNames, DEFAULT_COLUMNS, matchingName, type Columns } from "../../datasets/columns";
import { loadRows, ROW_FILE_EXTENSIONS } from "../../datasets/loadRows";
import type { Row } from "../../engine/row";
import { nameInFolder } from "../workspace";
import { choose, type Choice } from "./questions";

export interface ChosenRows {
  dataset: string;
  rows: Row[];
}

const EXTENSIONS = ROW_FILE_EXTENSIONS.map((extension) => extension.slice(1));
const NOT_DATA_FOLDERS = "**/{.*,node_modules,venv,dist,out,build,target}/**";
const NOT_DATA_FILES = /^(?:\..*|(?:package|composer|deno)(?:-lock)?\.json|[tj]sconfig.*\.json)$/;
const MOST_FOUND = 2000;
const MOST_OFFERED = 30;

/** Undefined if the task has no rows. */
export async function chooseRows(
  folder: vscode.WorkspaceFolder,
  prompt: vscode.Uri,
): Promise<ChosenRows | undefined> {
  const choice = await choose(
    "Which examples should it be tried on?",
    offers(folder, prompt),
    "A JSON, JSONL or CSV file with one example in each row",
  );
  if (choice === "none") return undefined;
  const dataset = nameInFolder(folder, choice === "browse" ? await browse(prompt) : choice);
  return { dataset, rows: (await loadRows(folder.uri.fsPath, dataset)).rows };
}

/** Asks only about the columns that don't have their usual names. */
export async function chooseColumns(rows: readonly Row[]): Promise<Partial<Columns> | undefined> {
  const questions = { input: "Which column is the input?", expected: "Which column is the right answer?" };
  const names = columnNames(rows);
  const columns: Partial<Columns> = {};
  for (const role of ["input", "expected"] as const) {
    if (matchingName(names, DEFAULT_COLUMNS[role]) !== undefined) continue;
    const taken = [
      columns.input,
      ...[DEFAULT_COLUMNS.input, DEFAULT_COLUMNS.expected].map((name) => matchingName(names, name)),
    ];
    const choices = names
      .filter((name) => !taken.includes(name))
      .map((name) => ({ label: name, description: rows[0] && cellOf(rows[0], name), value: name }));
    // With no column left to offer, the check of the rows will say which is missing.
    if (choices.length > 0) columns[role] = await choose(questions[role], choices);
  }
  return Object.keys(columns).length > 0 ? columns : undefined;
}

async function offers(
  folder: vscode.WorkspaceFolder,
  prompt: vscode.Uri,
): Promise<Choice<vscode.Uri | "browse" | "none">[]> {
  const found = await vscode.workspace.findFiles(
    new vscode.RelativePattern(folder, `**/*.{${EXTENSIONS.join(",")}}`),
    NOT_DATA_FOLDERS,
    MOST_FOUND,
  );
  const distance = (uri: vscode.Uri): number =>
    relative(dirname(prompt.fsPath), uri.fsPath).split(sep).length;
  const nearby = found
    .filter((uri) => uri.fsPath !== prompt.fsPath && !NOT_DATA_FILES.test(basename(uri.fsPath)))
    .sort((one, other) => distance(one) - distance(other) || one.path.localeCompare(other.path))
    .slice(0, MOST_OFFERED);
  return [
    ...nearby.map((uri) => ({ label: nameInFolder(folder, uri), value: uri })),
    { label: "Another file…", alwaysShow: true, value: "browse" },
    { label: "No examples", description: "a command scores the text itself", value: "none" },
  ];
}

async function browse(prompt: vscode.Uri): Promise<vscode.Uri> {
  const [uri] =
    (await vscode.window.showOpenDialog({
      defaultUri: vscode.Uri.joinPath(prompt, ".."),
      filters: { Rows: EXTENSIONS },
    })) ?? [];
  if (!uri) throw new vscode.CancellationError();
  return uri;
}
