import { cellOf, columnNames, matchingName } from "../../datasets/columns";
import { problemInRow } from "../../datasets/rowProblems";
import { Problem } from "../../problem";
import type { Row } from "../../record/row";
import { treesOf } from "./git";
import { pathIn, type Items } from "./items";

export interface StartColumns {
  commitColumn?: string;
  fixtureColumn?: string;
}

/** What each row's copy of the workspace starts from, where the rows say. */
export class Starts {
  private readonly trees = new Map<string, string>();

  constructor(
    private readonly folder: string,
    private readonly rows: readonly Row[],
    private readonly columns: StartColumns,
  ) {}

  /** Those of all rows. */
  get fixtures(): string[] {
    return [...new Set(this.rows.flatMap((row) => this.fixtureOf(row) ?? []))];
  }

  fixtureOf(row: Row): string | undefined {
    const named = valueIn(row, this.columns.fixtureColumn);
    return named && pathIn(this.folder, named);
  }

  /** The id of the tree of the row's commit. It is fixed by `check`, so a branch that moves changes nothing. */
  treeOf(row: Row): string | undefined {
    return this.trees.get(valueIn(row, this.columns.commitColumn) ?? "");
  }

  /** Throws, by row, for a fixture or a commit that is not there. */
  async check(project: Items): Promise<void> {
    const { rows, columns } = this;
    const names = columnNames(rows);
    for (const column of [columns.commitColumn, columns.fixtureColumn])
      if (column !== undefined && !rows.some((row) => valueIn(row, column)) && !matchingName(names, column))
        throw new Problem(
          "input",
          `The task's workspace names the column "${column}", which no row has. The columns are: ${names.join(", ") || "none"}.`,
          { action: "editSetting", path: ["gepa.tasks"] },
        );
    const commits = [...new Set(rows.flatMap((row) => valueIn(row, columns.commitColumn) ?? []))];
    const trees = commits.length > 0 ? await treesOf(this.folder, commits) : [];
    for (const [at, commit] of commits.entries()) if (trees[at]) this.trees.set(commit, trees[at]);
    for (const row of rows) {
      const [commit, fixture] = [valueIn(row, columns.commitColumn), this.fixtureOf(row)];
      if (commit !== undefined && !this.trees.has(commit))
        throw problemInRow(row, `git has no commit "${commit}" that holds this workspace folder.`);
      if (fixture !== undefined && project.get(fixture)?.kind !== "folder")
        throw problemInRow(row, `the fixture "${fixture}" is no folder inside the workspace.`);
    }
  }
}

function valueIn(row: Row, column: string | undefined): string | undefined {
  return (column !== undefined && cellOf(row, column)?.trim()) || undefined;
}
