import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { withRow } from "../../datasets/appendRow";
import { cellOf, columnNames, matchingName } from "../../datasets/columns";
import { loadRows } from "../../datasets/loadRows";
import { Problem, problemInFile } from "../../problem";
import { isModelWritten, MODEL_WRITTEN, type Row } from "../../record/row";
import { extensionOf } from "../../targets/fileKinds";
import { columnsOf } from "../../tasks/build/rowFiles";
import { entriesOf, readTask } from "../../tasks/settings/readSettings";
import type { SetUpServices } from "../setup/interviewing";
import { ask, choose } from "../setup/questions";
import { asPlainText } from "../views/problemReporter";
import { chooseTask } from "../workspace/chooseTask";
import {
  chooseFolder,
  documentFor,
  editorsInUse,
  replaceTexts,
  saveDocument,
  textOfDocument,
  uriInFolder,
} from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";

/** "Add as example": makes the selection the input of a new row. */
export async function addExample(services: SetUpServices): Promise<void> {
  const editor = editorsInUse().find(({ selection }) => !selection.isEmpty);
  const input = editor?.document.getText(editor.selection).replaceAll("\r\n", "\n").trim();
  if (!input) throw new Problem("input", "Select the example's input first.");
  const known = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri) && editor.document.uri;
  const folder = await chooseFolder(known);
  if (entriesOf(new SettingsDraft(folder, services.keys).raw, "gepa.tasks").size === 0)
    throw new Problem("input", "There is no task yet. Right-click a prompt and choose Optimize this prompt.");
  const { draft, name } = await chooseTask(known ?? folder.uri, undefined, services);

  const task = readTask(draft.raw, name, process.env);
  const { dataset = `${name}.rows.jsonl` } = task;
  if (extensionOf(dataset) === "xlsx")
    throw problemInFile(dataset, undefined, "a workbook is only read. Add the row there yourself.");
  const [uri, columns] = [uriInFolder(folder, dataset), columnsOf(task)];
  const rows = existsSync(uri.fsPath) ? (await loadRows(folder.uri.fsPath, dataset, columns)).rows : [];
  const cells = await askCells(input, rows, columns);

  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  const document = await documentFor(uri);
  await replaceTexts([
    [document, await withRow(folder.uri.fsPath, dataset, textOfDocument(document), cells, columns)],
  ]);
  await saveDocument(document);
  if (task.dataset === undefined) draft.set(["gepa.tasks", name, "dataset"], dataset);
  await draft.save();
  void vscode.window.showInformationMessage(asPlainText(`Added to ${dataset}, as row ${rows.length + 1}.`));
}

/** Asks for each other column that every row fills. @param like a row whose cells are offered */
export async function askCells(
  input: string,
  rows: readonly Row[],
  columns: ReturnType<typeof columnsOf>,
  like?: Row,
): Promise<Record<string, string>> {
  const names = (rows.length > 0 ? columnNames(rows) : [columns.input, columns.expected]).filter(
    (name) =>
      !(name in MODEL_WRITTEN && rows.some(isModelWritten)) && rows.every((row) => cellOf(row, name)?.trim()),
  );
  const answer = matchingName(names, columns.expected);
  const others = names.filter((name) => name !== answer);
  const own =
    matchingName(names, columns.input) ??
    (others.length > 1
      ? await choose(
          "Which column is the selection?",
          others.map((name) => ({ label: name, value: name })),
        )
      : (others[0] ?? columns.input));
  const cells = { [own]: input };
  for (const name of names.filter((name) => name !== own)) {
    const sample = rows[0] && cellOf(rows[0], name);
    const offered = like && cellOf(like, name);
    const cell = await ask(name === answer ? "What is its right answer?" : `What is its ${name}?`, {
      placeHolder: sample,
      value: offered?.includes("\n") ? undefined : offered,
    });
    if (cell !== "") cells[name] = cell;
  }
  return cells;
}
