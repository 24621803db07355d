import * as vscode from "vscode";
import type { Application } from "./editor/application";
import { COMMAND_NAMES, REPORT_SCHEME, REVIEW_SCHEME } from "./editor/names";
import { isPromptFile } from "./targets/fileKinds";

export function activate(context: vscode.ExtensionContext): void {
  // Everything else loads on first use, which keeps activation instant.
  let loading: Promise<Application> | undefined;
  const application = (): Promise<Application> =>
    (loading ??= import("./editor/application").then(({ createApplication }) =>
      createApplication(context, previewChanged, lensesChanged),
    ));

  const previewChanged = new vscode.EventEmitter<vscode.Uri>();
  const lensesChanged = new vscode.EventEmitter<void>();
  let tests: vscode.TestController | undefined;
  // A workspace with no task gets no Testing view from us.
  const noticeTasks = (): void => {
    const hasTasks = (vscode.workspace.workspaceFolders ?? []).some(
      (folder) =>
        Object.keys(vscode.workspace.getConfiguration("gepa", folder).get("tasks") ?? {}).length > 0,
    );
    void vscode.commands.executeCommand("setContext", "gepa.hasTasks", hasTasks);
    if (tests) void tests.resolveHandler?.(undefined);
    if (tests ?? !hasTasks) return;
    const controller = (tests = vscode.tests.createTestController("gepa", "GEPA"));
    const resolve = async (item?: vscode.TestItem): Promise<void> =>
      (await application()).resolveTests(controller, item);
    Object.assign(controller, { resolveHandler: resolve, refreshHandler: () => resolve() });
    context.subscriptions.push(controller);
  };
  noticeTasks();

  context.subscriptions.push(
    previewChanged,
    lensesChanged,
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await application()).previewOf(uri),
    }),
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await application()).reportOf(uri),
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file" },
      {
        onDidChangeCodeLenses: lensesChanged.event,
        provideCodeLenses: async (document) =>
          mayHaveLenses(document.uri) ? (await application()).lensesOf(document) : [],
      },
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gepa")) lensesChanged.fire();
      if (change.affectsConfiguration("gepa.tasks")) noticeTasks();
    }),
    ...COMMAND_NAMES.map((name) =>
      vscode.commands.registerCommand(name, async (...args: unknown[]) =>
        (await application()).execute(name, args),
      ),
    ),
  );
}

/** Rules out nearly every file without loading anything. */
function mayHaveLenses(uri: vscode.Uri): boolean {
  const settings = vscode.workspace.getConfiguration("gepa", uri);
  if (!settings.get("codeLens") || !vscode.workspace.getWorkspaceFolder(uri)) return false;
  const name = JSON.stringify(uri.path.split("/").at(-1)).slice(1, -1);
  return isPromptFile(uri.path) || JSON.stringify(settings.get("tasks") ?? {}).includes(name);
}
