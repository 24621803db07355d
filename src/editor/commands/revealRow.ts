import * as vscode from "vscode";
import { DEFAULT_COLUMNS } from "../../datasets/columns";
import { Problem } from "../../problem";
import type { Details } from "../../reports/details";
import { revealed, sealedRowsOf } from "../../reports/sealedRows";
import { unseal } from "../../runs/savedSides";
import type { Run } from "../run/runner";
import { choose } from "../setup/questions";
import { folderOf } from "../workspace/documents";

/** Lets the user see one row of a verdict. What they have seen may shape the prompt, so it is unsealed first. */
export async function revealRow({ journal, state, isLive }: Run): Promise<Details> {
  const rows = sealedRowsOf(state);
  const { split } = journal.header;
  if (isLive || !state.verdict || split === undefined || rows.length === 0)
    throw new Problem("input", "This run has no verdict on examples kept aside.");
  const firstOfKind = (change: string): number => rows.findIndex((row) => row.change === change);
  const chosen = await choose(
    "Which example?",
    rows.map((row, index) => ({
      label: `Example ${index - firstOfKind(row.change) + 1} of those ${row.change}`,
      value: row,
    })),
    "An example that you see is no longer kept aside: later runs search it, and this one can't go on.",
  );
  const { row, details } = await revealed(state, chosen, journal.eventAt.bind(journal));
  const workspace = folderOf(vscode.Uri.file(journal.folder)).uri.fsPath;
  if (row) unseal(workspace, split, row, state.setup?.columns ?? DEFAULT_COLUMNS);
  return details;
}
