import * as vscode from "vscode";
import { KeptReplies } from "../runs/keptReplies";
import { settleApply } from "../runs/replaceAll";
import { targetSchema } from "../targets/target";
import { AgentTools } from "./agents/tools";
import { addExample } from "./commands/addExample";
import { checkCritic } from "./commands/checkCritic";
import { compareAgain, comparePrompt } from "./commands/comparePrompt";
import { addToTask, freezeLines, unfreezeLines } from "./commands/editTargets";
import { deleteRun, exportRun, replayRuns } from "./commands/manageRuns";
import { chooseNewModel, switchModel } from "./commands/moveModel";
import { optimizePrompt, shorten } from "./commands/optimizePrompt";
import { resumeRun } from "./commands/resumeRun";
import { revealRow } from "./commands/revealRow";
import { scoreMix } from "./commands/scoreMix";
import { showPrompt } from "./commands/showPrompt";
import { addBudget, giveHint, tryOwnEdit } from "./commands/steerRun";
import { trySample } from "./commands/trySample";
import { dryRunPrompt, evaluatePrompt } from "./commands/tryTask";
import type { CommandName } from "./names";
import { reviewCommands } from "./review/commands";
import { HunkLenses } from "./review/lenses";
import { previewIn } from "./review/previews";
import { Reviews } from "./review/reviews";
import { Approvals } from "./run/approvals";
import { offerInterrupted } from "./run/offerInterrupted";
import { RunLibrary } from "./run/runLibrary";
import { Runner } from "./run/runner";
import { chooseCandidate, chooseRunFolder, chooseSavedRun, loadRun } from "./run/savedRuns";
import type { Services } from "./services";
import { changeKey, changeModels } from "./setup/changeModels";
import { configureTask } from "./setup/configureTask";
import { RunPanel } from "./views/panel";
import { asPlainText, ProblemReporter } from "./views/problemReporter";
import { PromptGroup, PromptItem, promptItemsIn, PromptsView } from "./views/promptsView";
import { Reports } from "./views/reports";
import { RunsRefresher, type RunsTree } from "./views/runsRefresher";
import { RunItem, runItems } from "./views/runsView";
import { RunStatusBar } from "./views/statusBar";
import { TargetLenses } from "./views/targetLenses";
import { TestView } from "./views/testView";
import { throttled } from "./views/throttled";
import { chooseTask } from "./workspace/chooseTask";
import { chooseFolder, requireTrust } from "./workspace/documents";
import { Keys } from "./workspace/keys";
import type { SettingsDraft } from "./workspace/settingsDraft";

export interface Application {
  readonly agentTools: AgentTools;
  execute(name: CommandName, args: unknown[]): Promise<unknown>;
  previewOf(uri: vscode.Uri): Promise<string>;
  reportOf(uri: vscode.Uri): string;
  resolveTests(controller: vscode.TestController, item: vscode.TestItem | undefined): Promise<void>;
  runItems(parent: RunItem | undefined): Promise<RunItem[]>;
  refreshRuns(): void;
  promptItems(parent: vscode.TreeItem | undefined): Promise<vscode.TreeItem[]>;
  offerInterrupted(): Promise<void>;
  restorePanel(panel: vscode.WebviewPanel, saved: unknown): Promise<void>;
  lensesOf(document: vscode.TextDocument): Promise<vscode.CodeLens[]>;
}

const RUNS_VIEW_MS = 1000;
/** For files that change outside the editor. */
const LOOK_FOR_PROMPTS_MS = 30_000;
const REPEATABLE: CommandName[] = [
  "gepa.optimize",
  "gepa.shorten",
  "gepa.moveModel",
  "gepa.resume",
  "gepa.evaluate",
  "gepa.compare",
];

/** Builds the editor's parts and gives each command its work. */
export function createApplication(
  context: vscode.ExtensionContext,
  previewChanged: vscode.EventEmitter<vscode.Uri>,
  lensesChanged: vscode.EventEmitter<void>,
  runsTree: RunsTree,
  promptsTree: RunsTree,
): Application {
  const log = vscode.window.createOutputChannel("GEPA", { log: true });
  const keys = new Keys(context.secrets);
  const problems = new ProblemReporter(log);
  const runner = new Runner(log);
  const library = new RunLibrary(runner);
  const reviews = new Reviews(previewChanged, { keys, library, memory: context.workspaceState });
  const panel = new RunPanel(context.extensionUri, runner, library, problems, keys);
  const targetLenses = new TargetLenses(keys, library);
  const runs = new RunsRefresher(runsTree, () => runItems(services));
  const refreshRuns = throttled(() => void runs.refresh(), RUNS_VIEW_MS);
  const runEnds = vscode.Disposable.from(
    library.onDidChange(refreshRuns),
    runner.onDidChange(({ isLive }) => {
      refreshRuns();
      if (!isLive) lensesChanged.fire();
    }),
    // A save may accept a staged result, or make it stale.
    vscode.workspace.onDidSaveTextDocument(refreshRuns),
  );
  const { workspaceState: memory } = context;
  const reports = new Reports(previewChanged);
  const services: Services = {
    keys,
    runner,
    library,
    panel,
    reports,
    problems,
    memory,
    approvals: new Approvals(memory),
  };
  let testView: TestView | undefined;
  const promptsView = new PromptsView(services);
  const prompts = new RunsRefresher(promptsTree, () => promptsView.groups(), LOOK_FOR_PROMPTS_MS);
  const refreshPrompts = throttled(() => {
    if (promptsTree.isVisible()) void prompts.refresh();
  }, RUNS_VIEW_MS);
  const parts = [
    log,
    prompts,
    lensesChanged.event(refreshPrompts),
    vscode.workspace.onDidSaveTextDocument(refreshPrompts),
    vscode.workspace.onDidSaveNotebookDocument(refreshPrompts),
    reviews,
    new HunkLenses(reviews, runner),
    runner,
    library,
    panel,
    new RunStatusBar(runner, library),
    runs,
    runEnds,
  ];
  context.subscriptions.push(vscode.Disposable.from(...parts.reverse()));

  const onTask =
    (work: (draft: SettingsDraft, name: string, services: Services) => Promise<unknown>) =>
    async (uri: unknown, wanted: unknown): Promise<unknown> => {
      const { draft, name } = await chooseTask(uriIn(uri), textIn(wanted), services);
      return work(draft, name, services);
    };
  const onPrompt =
    (chooseAim?: Parameters<typeof optimizePrompt>[3]) =>
    (from: unknown, task: unknown): Promise<string> => {
      const [first, ...others] = promptItemsIn(from, task);
      // The Explorer adds a list of the selected files. A click there is on the file, wherever its cursor is.
      const wanted = task === null || Array.isArray(task) ? null : textIn(task);
      return optimizePrompt(uriIn(from), first ? [first, ...others] : wanted, services, chooseAim);
    };
  const runFolderOf = async (argument: unknown): Promise<string> =>
    runIn(argument) ?? (await chooseRunFolder(library));
  const commands: Record<CommandName, (...args: unknown[]) => unknown> = {
    "gepa.optimize": onPrompt(),
    "gepa.shorten": onPrompt(shorten),
    "gepa.moveModel": onPrompt(chooseNewModel),
    "gepa.switchModel": async (run) => switchModel(await runFolderOf(run), services),
    "gepa.showPrompt": (uri, target) =>
      uri instanceof vscode.Uri && showPrompt(uri, targetSchema.parse(target)),
    "gepa.refreshPrompts": () => prompts.refresh(),
    "gepa.trySample": () => trySample(context.extensionUri, services),
    "gepa.openManual": () =>
      vscode.commands.executeCommand(
        "markdown.showPreview",
        vscode.Uri.joinPath(context.extensionUri, "dist", "manual.md"),
      ),
    "gepa.evaluate": onTask(evaluatePrompt),
    "gepa.compare": (from, task) => comparePrompt(from, textIn(task), services),
    "gepa.compareAgain": async (run) => compareAgain(await runFolderOf(run), services, false),
    "gepa.confirmComparison": async (run) => compareAgain(await runFolderOf(run), services, true),
    "gepa.dryRun": onTask(dryRunPrompt),
    "gepa.checkCritic": onTask(checkCritic),
    "gepa.configureTask": onTask(configureTask),
    "gepa.addExample": () => addExample(services),
    "gepa.addToTask": (from) =>
      addToTask(uriIn(from), keys, from instanceof PromptItem ? from.place : undefined),
    "gepa.freeze": (uri) => freezeLines(uriIn(uri), keys),
    "gepa.unfreeze": (uri, lines) => unfreezeLines(uriIn(uri), textIn(lines), keys),
    "gepa.scoreMix": async (from) => {
      const inReview =
        from instanceof vscode.Uri || previewIn(vscode.window.tabGroups.activeTabGroup.activeTab);
      if (typeof from === "string") return scoreMix(await loadRun(from), services);
      const run = inReview
        ? (await reviews.shownIn(uriIn(from))).session.run
        : (panel.run ?? (await chooseSavedRun(library)));
      return scoreMix(run, services);
    },
    "gepa.stop": () => runner.stop(),
    "gepa.pause": () => runner.live.controls.pause(),
    "gepa.resume": async (run) => resumeRun(await runFolderOf(run), services),
    "gepa.addBudget": (run) => addBudget(services, runIn(run)),
    "gepa.hint": (run) => giveHint(services, runIn(run)),
    "gepa.tryMyEdit": (run) => tryOwnEdit(services, runIn(run)),
    "gepa.replay": (run) => replayRuns(runIn(run), services),
    "gepa.clearReplies": async (uri) => {
      const { fsPath } = (await chooseFolder(uriIn(uri))).uri;
      void vscode.window.showInformationMessage(await new KeptReplies(fsPath).clear());
    },
    "gepa.exportRun": async (run) => exportRun(await runFolderOf(run), services),
    "gepa.deleteRun": async (run) => {
      await deleteRun(await runFolderOf(run), services);
      lensesChanged.fire();
    },
    "gepa.showRun": async () => panel.show(await library.open(await runFolderOf(library.latestFolder))),
    "gepa.openRun": async (run) => panel.open(await runFolderOf(run)),
    "gepa.reviewCandidate": async (from, candidateId) => {
      const folder = runIn(from);
      const run =
        folder === undefined ? (panel.run ?? (await chooseSavedRun(library))) : await library.open(folder);
      const wantsBest = from instanceof RunItem || candidateId === "best";
      const wanted = wantsBest ? run.state.leaderId : textIn(candidateId);
      await reviews.open(run.journal.folder, wanted ?? (await chooseCandidate(run)));
    },
    "gepa.revealRow": async () => {
      const run = panel.run ?? (await chooseSavedRun(library));
      panel.show(run, await revealRow(run));
    },
    "gepa.chooseModels": async (uri, task, role) =>
      changeModels(await chooseFolder(uriIn(uri)), services, textIn(task), textIn(role)),
    "gepa.setKey": (provider) => changeKey(textIn(provider), keys),
    ...reviewCommands(reviews, panel),
  };

  const execute = async (name: CommandName, args: unknown[]): Promise<unknown> => {
    try {
      if (name === "gepa.openManual") return await commands[name]();
      // A command that no menu shows can still be called.
      requireTrust();
      for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
        const undone = settleApply(uri.fsPath);
        if (undone) void vscode.window.showWarningMessage(asPlainText(undone));
      }
      return await commands[name](...args);
    } catch (error) {
      const again = REPEATABLE.includes(name) ? () => execute(name, args) : undefined;
      void problems.report(error, uriIn(args[0]), again);
      return undefined;
    }
  };
  return {
    execute,
    agentTools: new AgentTools(services, problems),
    previewOf: async (uri) => (await reviews.shownIn(uri)).review.preview.source,
    reportOf: (uri) => reports.textOf(uri),
    resolveTests: (controller, item) => (testView ??= new TestView(controller, services)).resolve(item),
    runItems: async (parent) => parent?.children ?? (await runs.items()),
    refreshRuns,
    promptItems: async (parent) =>
      parent instanceof PromptGroup ? parent.children : parent ? [] : prompts.items(),
    offerInterrupted: () => offerInterrupted(services),
    restorePanel: (kept, saved) => panel.restore(kept, saved),
    lensesOf: (document) => targetLenses.of(document),
  };
}

function uriIn(argument: unknown): vscode.Uri | undefined {
  if (argument instanceof PromptItem) return argument.resourceUri;
  return argument instanceof vscode.Uri ? argument : undefined;
}

function textIn(argument: unknown): string | undefined {
  return typeof argument === "string" ? argument : undefined;
}

function runIn(argument: unknown): string | undefined {
  return argument instanceof RunItem ? argument.runFolder : textIn(argument);
}
