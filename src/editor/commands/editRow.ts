import { resolve } from "node:path";
import * as vscode from "vscode";
import { withRow } from "../../datasets/appendRow";
import { cellOf, checksOf, DEFAULT_COLUMNS, type Columns } from "../../datasets/columns";
import { sameRowIn, withCell } from "../../datasets/edits/editCell";
import { loadRows } from "../../datasets/loadRows";
import { isInside } from "../../paths";
import { Problem, problemInFile } from "../../problem";
import { candidateIn } from "../../record/lookup";
import type { Row } from "../../record/row";
import { extensionOf } from "../../targets/fileKinds";
import { isMustPass, mustPassColumnOf } from "../../tasks/build/rowFiles";
import { entriesOf, readTask, type Task } from "../../tasks/settings/readSettings";
import type { RowEdit } from "../../webview/protocol";
import type { Run } from "../run/runner";
import { ask, choose, required } from "../setup/questions";
import { asPlainText } from "../views/problemReporter";
import {
  documentFor,
  folderOf,
  replaceTexts,
  saveDocument,
  textOfDocument,
  uriInFolder,
} from "../workspace/documents";
import type { Keys } from "../workspace/keys";
import { SettingsDraft } from "../workspace/settingsDraft";
import { askCells } from "./addExample";

/** A row of a run, as its file has it today. */
interface Found {
  task: Task;
  columns: Columns;
  row: Row & { file: string };
  rows: Row[];
  workspace: string;
  document: vscode.TextDocument;
}

interface Edited {
  text: string;
  done: string;
  line?: number;
}

/** Writes what the user has learnt from an output into their own dataset, as an ordinary edit of that file. */
export async function editRow(run: Run, { action, rowId, candidateId }: RowEdit, keys: Keys): Promise<void> {
  const found = await findRow(run, rowId, keys, action === "add");
  const { document } = found;
  const before = textOfDocument(document);
  const {
    text,
    done,
    line = document.lineCount,
  } = action === "correct"
    ? await corrected(found, await outputOf(run, candidateId, rowId))
    : action === "mustPass"
      ? await marked(found)
      : await added(found);
  if (textOfDocument(document) !== before)
    throw new Problem("system", `${found.row.file} has just changed, so nothing was written. Try again.`);
  // An open tab keeps the edit in the file's undo history.
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(document, {
    viewColumn: vscode.ViewColumn.One,
    preserveFocus: true,
    selection,
  });
  await replaceTexts([[document, text]]);
  await saveDocument(document);
  const message = `${done} It counts from the next comparison or run.`;
  if (await vscode.window.showInformationMessage(asPlainText(message), "Undo"))
    await undo(document.uri, text, before);
}

async function undo(uri: vscode.Uri, written: string, before: string): Promise<void> {
  const document = await documentFor(uri);
  if (textOfDocument(document) !== written)
    throw new Problem("input", "The file has been edited since, so use Undo in its own tab.");
  await replaceTexts([[document, before]]);
  await saveDocument(document);
}

async function corrected(found: Found, output: string | undefined): Promise<Edited> {
  const { row, columns } = found;
  const old = cellOf(row, columns.expected);
  if (old === undefined && checksOf(row).length > 0)
    throw problemInFile(row.file, row.line, "this row's answer is in its assertions. Correct it there.");
  const given = output?.trim();
  const chosen =
    given && given !== old
      ? await choose("What is the right answer?", [
          { label: "This output", detail: given.replaceAll("$(", "$ ("), value: given },
          {
            label: "Type it…",
            description: old === undefined ? "" : "starting from the present one",
            value: undefined,
          },
        ])
      : undefined;
  // An input box has one line, and would drop the others.
  if (chosen === undefined && old?.includes("\n"))
    throw problemInFile(row.file, row.line, "this answer has several lines. Correct it there.");
  const value =
    chosen ??
    (await ask("Type the right answer", { value: old, validateInput: required("Give an answer.") }));
  if (value === old) throw new vscode.CancellationError();
  return withValue(found, columns.expected, value, `Corrected the expected answer in ${row.file}.`);
}

async function marked(found: Found): Promise<Edited> {
  const { task, row } = found;
  const isMarked = isMustPass(task, row);
  if (isMarked) await choose("This row is must-pass already", [{ label: "Take the mark off", value: true }]);
  const done = `${isMarked ? "Took the must-pass mark off" : "Marked as must-pass"} line ${row.line ?? "?"} of ${row.file}.`;
  return withValue(found, mustPassColumnOf(task), !isMarked, done);
}

async function withValue(
  found: Found,
  column: string,
  value: string | boolean,
  done: string,
): Promise<Edited> {
  const { workspace, document, row, columns } = found;
  const text = await withCell(workspace, textOfDocument(document), row, { column, value }, columns);
  return { text, done, line: row.line };
}

async function added({ workspace, document, row, rows, columns }: Found): Promise<Edited> {
  const start = cellOf(row, columns.input);
  const input = await ask("What is the new row's input?", {
    value: start?.includes("\n") ? undefined : start,
    validateInput: required("Give an input."),
  });
  const cells = await askCells(input, rows, columns, row);
  const text = await withRow(workspace, row.file, textOfDocument(document), cells, columns);
  return { text, done: `Added a row to ${row.file}.` };
}

/** @param mayBeGone the row is only a model for a new one */
async function findRow(
  { journal, state }: Run,
  rowId: string,
  keys: Keys,
  mayBeGone: boolean,
): Promise<Found> {
  const position = state.rows.find(({ id }) => id === rowId)?.position;
  const used = position === undefined ? undefined : await journal.eventAt(position);
  const file = used?.type === "rowUsed" ? used.row.file : undefined;
  if (used?.type !== "rowUsed" || file === undefined)
    throw new Problem("input", "This row comes from no file.");
  const folder = folderOf(vscode.Uri.file(journal.folder));
  const workspace = folder.uri.fsPath;
  if (!isInside(workspace, resolve(workspace, file)))
    throw problemInFile(
      file,
      used.row.line,
      "a saved run can't change a file outside this folder. Edit it there yourself.",
    );
  if (extensionOf(file) === "xlsx")
    throw new Problem(
      "input",
      `${file} is a workbook, which is only read. Edit its row ${used.row.line ?? ""} in your spreadsheet.`,
    );

  const { raw } = new SettingsDraft(folder, keys);
  const name = journal.header.task ?? "";
  const task = entriesOf(raw, "gepa.tasks").has(name)
    ? readTask(raw, name, process.env)
    : { targets: {}, evaluators: [] };
  const columns = state.setup?.columns ?? DEFAULT_COLUMNS;
  const document = await documentFor(uriInFolder(folder, file));
  const { rows } = await loadRows(workspace, file, columns, textOfDocument(document));
  const own = rows.filter((row) => row.file === file);
  // The config that links to a file of tests may add checks to its rows.
  const row =
    sameRowIn(own, used.row, [columns.expected, mustPassColumnOf(task), "checks"]) ??
    (mayBeGone ? used.row : undefined);
  if (!row)
    throw problemInFile(
      file,
      used.row.line,
      "this row has been changed or removed since, so edit it there yourself.",
    );
  return { task, columns, row: { ...row, file }, rows, workspace, document };
}

async function outputOf(
  { journal, state }: Run,
  candidateId: string,
  rowId: string,
): Promise<string | undefined> {
  const cell = candidateIn(state, candidateId)?.cells.get(rowId);
  const event = cell && (await journal.eventAt(cell.position));
  return event?.type === "evaluated" ? event.outcome.output : undefined;
}
