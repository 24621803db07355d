import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Application } from "./editor/application";
import { COMMAND_NAMES, PANEL_TYPE, REPORT_SCHEME, REVIEW_SCHEME, TOOL_NAMES } from "./editor/names";
import type { RunItem } from "./editor/views/runsView";
import { isPromptFile, isPromptfooConfig } from "./targets/fileKinds";

export function activate(context: vscode.ExtensionContext): void {
  // Everything else loads on first use, which keeps activation instant.
  let loading: Promise<Application> | undefined;
  const application = (): Promise<Application> =>
    (loading ??= import("./editor/application").then(({ createApplication }) =>
      createApplication(context, previewChanged, lensesChanged, runsTree, promptsTree),
    ));

  const previewChanged = new vscode.EventEmitter<vscode.Uri>();
  const lensesChanged = new vscode.EventEmitter<void>();
  const runsChanged = new vscode.EventEmitter<void>();
  const runsView = vscode.window.createTreeView<RunItem>("gepa.runs", {
    treeDataProvider: {
      onDidChangeTreeData: runsChanged.event,
      getTreeItem: (item) => item,
      getChildren: async (parent) => (await application()).runItems(parent),
    },
  });
  const runsTree = { isVisible: () => runsView.visible, redraw: () => runsChanged.fire() };
  // VS Code asks for a view's items only once it is open, and this one starts closed.
  const promptsChanged = new vscode.EventEmitter<void>();
  const promptsView = vscode.window.createTreeView<vscode.TreeItem>("gepa.prompts", {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: promptsChanged.event,
      getTreeItem: (item) => item,
      getChildren: async (parent) => (await application()).promptItems(parent),
    },
  });
  const promptsTree = { isVisible: () => promptsView.visible, redraw: () => promptsChanged.fire() };
  context.subscriptions.push(
    promptsChanged,
    promptsView,
    // The view shows what the lenses do, and is brought up to date with them.
    promptsView.onDidChangeVisibility(() => lensesChanged.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(promptsTree.redraw),
    previewChanged,
    lensesChanged,
    runsChanged,
    runsView,
    ...watchRuns(application, () => void loading?.then((loaded) => loaded.refreshRuns())),
    ...wireTestView(application),
    ...wireAgentTools(application),
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await application()).previewOf(uri),
    }),
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await application()).reportOf(uri),
    }),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, {
      deserializeWebviewPanel: async (panel, saved) => (await application()).restorePanel(panel, saved),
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
    }),
    ...COMMAND_NAMES.map((name) =>
      vscode.commands.registerCommand(name, async (...args: unknown[]) =>
        (await application()).execute(name, args),
      ),
    ),
  );
}

function watchRuns(application: () => Promise<Application>, refresh: () => void): vscode.Disposable[] {
  const showRuns = (): void => {
    void vscode.commands.executeCommand("setContext", "gepa.hasRuns", true);
    refresh();
  };
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.some(({ uri }) => hasRuns(join(uri.fsPath, ".gepa")))) {
    showRuns();
    if (vscode.workspace.isTrusted) void application().then((loaded) => loaded.offerInterrupted());
  }
  // A run's journal changes all the time, and is followed once its lock is seen.
  const watcher = vscode.workspace.createFileSystemWatcher(
    "**/.gepa/{runs/*,runs/*/lock,work/*-comparison-*/lock,staged/**}",
  );
  return [
    watcher,
    ...[watcher.onDidCreate, watcher.onDidDelete].map((listen) => listen(showRuns)),
    watcher.onDidChange(({ path }) => {
      if (path.endsWith(".jsonl")) showRuns();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
  ];
}

function hasRuns(data: string): boolean {
  const work = join(data, "work");
  return (
    ["runs", "staged"].some((name) => existsSync(join(data, name))) ||
    (existsSync(work) && readdirSync(work).some((name) => name.includes("-comparison-")))
  );
}

/** A workspace with no task gets no Testing view from us. */
function wireTestView(application: () => Promise<Application>): vscode.Disposable[] {
  let tests: vscode.TestController | undefined;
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
  };
  noticeTasks();
  return [
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gepa.tasks")) noticeTasks();
    }),
    new vscode.Disposable(() => tests?.dispose()),
  ];
}

/** An editor that has no tools for agents, or only a stub that throws, gets everything else. */
function wireAgentTools(application: () => Promise<Application>): vscode.Disposable[] {
  const {
    lm,
    LanguageModelToolResult: Result,
    LanguageModelTextPart: Text,
  } = vscode as Partial<typeof vscode>;
  if (!Result || !Text) return [];
  try {
    return TOOL_NAMES.flatMap(
      (name) =>
        lm?.registerTool?.(name, {
          prepareInvocation: async ({ input }) => (await application()).agentTools.prepare(name, input),
          invoke: async ({ input }, token) =>
            new Result([new Text(await (await application()).agentTools.invoke(name, input, token))]),
        }) ?? [],
    );
  } catch (error) {
    console.warn("GEPA's tools for chat agents are not available in this editor.", error);
    return [];
  }
}

/** Rules out nearly every file without loading anything. */
function mayHaveLenses(uri: vscode.Uri): boolean {
  const settings = vscode.workspace.getConfiguration("gepa", uri);
  if (!settings.get("codeLens") || !vscode.workspace.getWorkspaceFolder(uri)) return false;
  const name = JSON.stringify(uri.path.split("/").at(-1)).slice(1, -1);
  return (
    isPromptFile(uri.path) ||
    isPromptfooConfig(uri.path) ||
    JSON.stringify(settings.get("tasks") ?? {}).includes(name)
  );
}
