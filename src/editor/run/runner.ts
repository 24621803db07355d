import * as vscode from "vscode";
import type { Controls } from "../../ledger/controls";
import { Interrupted } from "../../ledger/endings";
import { Outage, Problem } from "../../problem";
import { canGoOn, EMPTY_STATE, type RunState } from "../../record/state";
import { progressLine } from "../../reports/progress";
import { resultSentence } from "../../reports/verdictText";
import type { Journal } from "../../runs/journal";
import { newRunFolder } from "../../runs/runFolders";
import type { PreparedRun } from "../../tasks/run/prepareRun";
import { RunCutShort } from "../views/problemReporter";

export interface Run {
  readonly journal: Journal;
  readonly state: RunState;
  /** It is going on, here or elsewhere. */
  readonly isLive: boolean;
  /** Only a run of this window has them. */
  readonly controls?: Controls;
}

export interface RunDisplay {
  show(run: Run): void;
  /** Tells the result if the user isn't looking at it. */
  announce(run: Run): void;
  /** Once it has ended, the run before it is this window's latest again. */
  readonly isAside?: boolean;
}

/** Runs one optimization at a time in this window. */
export class Runner implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Run>();
  readonly onDidChange = this.changed.event;
  latest?: Run;
  private stopper?: AbortController;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Resolves to the run's folder when it has ended, and throws if it failed. */
  async run(
    folder: vscode.WorkspaceFolder,
    display: RunDisplay,
    prepare: (signal: AbortSignal) => Promise<PreparedRun>,
  ): Promise<string> {
    if (this.latest?.isLive)
      throw new Problem("input", "A run is already going on in this window. Stop it first, or let it end.");
    // A set-up that was left open gives way to this one.
    this.stop();
    const { signal } = (this.stopper = new AbortController());
    const prepared = await prepare(signal).catch((error: unknown) => {
      throw signal.aborted ? new vscode.CancellationError() : error;
    });
    const runFolder = prepared.folder ?? newRunFolder(folder.uri.fsPath, prepared.header.task);
    if (signal.aborted) throw new vscode.CancellationError();

    const progress = { state: EMPTY_STATE, isLive: true };
    const { journal, controls, result } = await prepared.start(runFolder, ({ event }, state) => {
      progress.state = state;
      const line = progressLine(event, state);
      if (line) this.log.info(line);
      if (this.latest === progress) this.changed.fire(this.latest);
    });
    const earlier = this.latest;
    const run = (this.latest = Object.assign(progress, { journal, controls }));
    this.setLive(run, true);
    display.show(run);

    const { ending, error } = await result.finally(() => {
      if (display.isAside) this.latest = earlier;
      this.setLive(run, false);
    });
    if (error instanceof Problem) error.about.task ??= prepared.header.task;
    if (error instanceof Outage) {
      const message = `The run is paused. ${error.message}`;
      throw error.remedy?.action === "editSetting"
        ? new RunCutShort(Object.assign(error, { message }), runFolder)
        : new Outage(message, { action: "resume", runFolder });
    }
    if (error instanceof Problem && canGoOn(run.state)) throw new RunCutShort(error, runFolder);
    if (ending.status === "failed") throw error;
    this.log.info(resultSentence(run.state));
    display.announce(run);
    return runFolder;
  }

  stop(): void {
    this.stopper?.abort();
  }

  /** Throws unless this window has a run going on. */
  get live(): Required<Run> {
    const { latest } = this;
    if (!latest?.isLive || !latest.controls) throw new Problem("input", "No run is going on in this window.");
    return { ...latest, controls: latest.controls };
  }

  dispose(): void {
    this.stopper?.abort(new Interrupted());
    this.changed.dispose();
  }

  private setLive(run: Run & { isLive: boolean }, isLive: boolean): void {
    Object.assign(run, { isLive });
    void vscode.commands.executeCommand("setContext", "gepa.running", isLive);
    void vscode.commands.executeCommand("setContext", "gepa.hasRuns", true);
    this.changed.fire(run);
  }
}
