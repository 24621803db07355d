import * as vscode from "vscode";
import { messageOf } from "../../problem";
import type { RowResult } from "../../record/evaluation";
import { inputOf, type Row } from "../../record/row";
import { evaluationSentence, rowText, worstOf } from "../../reports/evaluationText";
import { evaluateTask, searchRowsOf } from "../../tasks/evaluate/evaluateTask";
import { entriesOf, readTask, type Task } from "../../tasks/settings/readSettings";
import { withControlsShown } from "../../text/controls";
import { loadReadyTask } from "../run/readyTask";
import { rowsOfTask } from "../run/rowsOfTask";
import type { Services } from "../services";
import { requireTrust, uriInFolder } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";
import { lensText } from "./lens";
import { signalOf } from "./progress";

const LABEL_LENGTH = 80;

/** The Testing view: a test for each search row of each task. Sealed rows are never listed. */
export class TestView {
  private readonly tasks = new WeakMap<vscode.TestItem, { folder: vscode.WorkspaceFolder; name: string }>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly services: Services,
  ) {
    for (const [label, repeats] of [
      ["Evaluate", 1],
      ["Evaluate 3 times", 3],
    ] as const)
      controller.createRunProfile(
        label,
        vscode.TestRunProfileKind.Run,
        (request, token) => this.run(request, token, repeats),
        repeats === 1,
      );
  }

  /** Lists a task's rows, or with no item the tasks. */
  async resolve(item?: vscode.TestItem): Promise<void> {
    const own = item && this.tasks.get(item);
    if (!item || !own) {
      this.listTasks();
      return;
    }
    try {
      const draft = new SettingsDraft(own.folder, this.services.keys);
      const task = readTask(draft.raw, own.name, process.env);
      this.listRows(item, searchRowsOf(await rowsOfTask(draft, task)), task);
    } catch (error) {
      item.error = messageOf(error);
    }
  }

  private listTasks(): void {
    const items = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) =>
      [...entriesOf(new SettingsDraft(folder, this.services.keys).raw, "gepa.tasks").keys()].map((name) => {
        const item = this.controller.createTestItem(
          `${folder.index} ${encodeURIComponent(name)}`,
          lensText(name),
        );
        item.canResolveChildren = true;
        this.tasks.set(item, { folder, name });
        return item;
      }),
    );
    this.controller.items.replace(items);
  }

  private listRows(parent: vscode.TestItem, rows: readonly Row[], task: Task): void {
    const folder = this.tasks.get(parent)?.folder;
    const items = rows.map((row, at) => {
      const label = inputOf(row, task.columns?.input) ?? "The text";
      const uri = folder && row.file !== undefined ? uriInFolder(folder, row.file) : undefined;
      const item = this.controller.createTestItem(row.id, lensText(label, LABEL_LENGTH) || "(empty)", uri);
      item.sortText = String(at).padStart(6, "0");
      if (row.line !== undefined) item.range = new vscode.Range(row.line - 1, 0, row.line - 1, 0);
      return item;
    });
    parent.error = undefined;
    parent.children.replace(items);
  }

  private async run(
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
    repeats: number,
  ): Promise<void> {
    const run = this.controller.createTestRun(request);
    const asked = request.include ?? [...this.controller.items].map(([, item]) => item);
    const excluded = new Set(request.exclude?.map(({ id }) => id));
    for (const parent of new Set(asked.map((item) => item.parent ?? item))) {
      if (token.isCancellationRequested || excluded.has(parent.id)) continue;
      const isWanted = ({ id }: Row): boolean =>
        !excluded.has(id) &&
        asked.some((item) => item === parent || (item.parent === parent && item.id === id));
      await this.runTask(run, parent, isWanted, repeats, signalOf(token)).catch((error: unknown) => {
        if (!(error instanceof vscode.CancellationError))
          run.errored(parent, new vscode.TestMessage(messageOf(error)));
      });
    }
    run.end();
  }

  private async runTask(
    run: vscode.TestRun,
    parent: vscode.TestItem,
    isWanted: (row: Row) => boolean,
    repeats: number,
    signal: AbortSignal,
  ): Promise<void> {
    const own = this.tasks.get(parent);
    if (!own) return;
    requireTrust();
    const draft = new SettingsDraft(own.folder, this.services.keys);
    const loaded = await loadReadyTask(draft, own.name, this.services);
    const all = searchRowsOf(loaded.taskRows);
    if (all.length !== parent.children.size || all.some(({ id }) => !parent.children.get(id)))
      this.listRows(parent, all, loaded.task);
    const rows = all.filter(isWanted);
    for (const item of rows.flatMap(({ id }) => parent.children.get(id) ?? [])) run.enqueued(item);
    const top = loaded.built.evaluator.range?.[1];
    const onRow = (result: RowResult): void => {
      const item = parent.children.get(result.row.id);
      if (item) report(run, item, result, top);
    };
    const evaluation = await evaluateTask(loaded, { rows, repeats, signal, onRow });
    run.appendOutput(withControlsShown(`${lensText(own.name)}: ${evaluationSentence(evaluation)}\r\n`));
    if (evaluation.error) throw evaluation.error;
  }
}

/** A row passes at the top of the evaluator's range. With no range, any score does. */
function report(
  run: vscode.TestRun,
  item: vscode.TestItem,
  result: RowResult,
  top: number | undefined,
): void {
  const { score, outcomes } = result;
  const message = new vscode.TestMessage(rowText(result));
  if (item.uri && item.range) message.location = new vscode.Location(item.uri, item.range);
  item.description = score === undefined ? undefined : String(Number(score.toPrecision(3)));
  if (worstOf(outcomes)?.status === "failed") run.errored(item, message);
  else if (top !== undefined && (score ?? top) < top) run.failed(item, message);
  else run.passed(item);
}
