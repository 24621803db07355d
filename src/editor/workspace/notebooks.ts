import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Span } from "../../targets/anchor";
import { notebookIn } from "../../targets/notebook/cells";
import { readable } from "../../targets/outline";
import { decodeText, withLineFeeds } from "../../text/decode";

// A target is in a notebook's file, which is JSON. The notebook editor shows each cell as a document of its own.

const RELOAD_WAIT_MS = 10_000;

/** The file of the notebook that a cell is in. Any other document is its own. */
export function fileOf(uri: vscode.Uri): vscode.Uri {
  return cellOf(uri)?.notebook.uri ?? uri;
}

/** Has a notebook's file hold what its editor shows, since a run and its review work on the file. */
export async function catchUp(document: vscode.TextDocument): Promise<void> {
  const notebook = vscode.workspace.notebookDocuments.find(
    ({ uri }) => uri.toString() === document.uri.toString(),
  );
  if (!notebook) return;
  const name = vscode.workspace.asRelativePath(document.uri);
  if (notebook.isDirty) {
    const detail = "GEPA reads a notebook's prompts from its file.";
    if (!(await vscode.window.showWarningMessage(`Save ${name} first?`, { modal: true, detail }, "Save")))
      throw new vscode.CancellationError();
    if (!(await notebook.save())) throw new Problem("system", `${name} can't be saved.`);
  }
  // VS Code reads the file into its text document some time after the notebook was saved.
  const saved = decodeText(await vscode.workspace.fs.readFile(document.uri));
  const end = Date.now() + RELOAD_WAIT_MS;
  while (!document.isDirty && withLineFeeds(document.getText()) !== saved) {
    if (Date.now() > end)
      throw new Problem("system", `VS Code has not yet read the saved ${name}. Try again.`);
    await sleep(50);
  }
}

/** Where a span of a cell's text lies in its notebook's file. */
export function spanInFile(cell: vscode.Uri, { start, end }: Span, source: string): Span | undefined {
  const { offsets } = readable(() => notebookIn(source))?.cells[cellOf(cell)?.index ?? -1] ?? {};
  const [from, to] = [offsets?.[start], offsets?.[end]];
  return from === undefined || to === undefined ? undefined : { start: from, end: to };
}

/** Shows the cell that holds an offset of the notebook's file. */
export async function revealInNotebook(uri: vscode.Uri, source: string, offset: number): Promise<void> {
  const cells = readable(() => notebookIn(source))?.cells ?? [];
  const index = Math.max(
    0,
    cells.findIndex(({ offsets }) => offset <= (offsets.at(-1) ?? 0)),
  );
  const range = new vscode.NotebookRange(index, index + 1);
  const editor = await vscode.window.showNotebookDocument(await vscode.workspace.openNotebookDocument(uri), {
    selections: [range],
    viewColumn: vscode.ViewColumn.One,
    preserveFocus: true,
  });
  editor.revealRange(range, vscode.NotebookEditorRevealType.InCenterIfOutsideViewport);
}

function cellOf(uri: vscode.Uri): vscode.NotebookCell | undefined {
  // A menu may give the cell's address as the window has it, which differs from ours in a remote one.
  return uri.scheme === "vscode-notebook-cell"
    ? vscode.workspace.notebookDocuments
        .flatMap((notebook) => notebook.getCells())
        .find(({ document }) => document.uri.path === uri.path && document.uri.fragment === uri.fragment)
    : undefined;
}
