import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { hasWinner, isShown } from "../../record/verdict";
import { mixOf, type ScoredMix } from "../../reports/mix";
import { budgetPercent, usageText } from "../../reports/summary";
import { resultInShort, resultSentence } from "../../reports/verdictText";
import { warmUp } from "../../reports/warmUp";
import type { RunHeader } from "../../runs/header";
import { Journal, JOURNAL_FILE } from "../../runs/journal";
import { isLocked } from "../../runs/lock";
import type { Run, Runner } from "./runner";

export interface RunSummary {
  folder: string;
  /** A damaged run has none. */
  header?: RunHeader;
  phase: "running" | "interrupted" | "stopped" | "finished" | "damaged";
  short: string;
  sentence: string;
  usage?: string;
  isConfirmed?: boolean;
  hasWinner?: boolean;
  time?: number;
  /** Of a run that only scores a mix of hunks. */
  mix?: ScoredMix;
}

const FOLLOW_MS = 500;

/** The runs on disk. One that goes on in a terminal or another window is followed as its journal grows. */
export class RunLibrary implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly followed = new Map<string, Run>();
  /** Lenses ask after every edit, so a journal is read only when it has changed. */
  private readonly summaries = new Map<string, { stamp: string; summary: Promise<RunSummary> }>();
  private isDisposed = false;

  constructor(private readonly runner: Runner) {}

  /** That of this window's latest run, unless it has been deleted. */
  get latestFolder(): string | undefined {
    const { latest } = this.runner;
    if (!latest) return undefined;
    const { folder } = latest.journal;
    return latest.isLive || existsSync(join(folder, JOURNAL_FILE)) ? folder : undefined;
  }

  async open(folder: string): Promise<Run> {
    const { latest } = this.runner;
    const known = latest?.isLive && latest.journal.folder === folder ? latest : this.followed.get(folder);
    if (known) return known;
    const run = { isLive: isLocked(folder), ...(await Journal.load(folder, "comparison")) };
    await warmUp(run.state);
    if (!run.isLive || run.journal.header.staged) return { ...run, isLive: false };
    if (!this.followed.has(folder)) void this.follow(run);
    return this.followed.get(folder) ?? run;
  }

  async summaryOf(folder: string): Promise<RunSummary> {
    const stats = await stat(join(folder, JOURNAL_FILE)).catch(() => undefined);
    const stamp = `${stats?.size ?? 0} ${stats?.mtimeMs ?? 0} ${String(isLocked(folder))}`;
    const known = this.summaries.get(folder);
    // A live run's state lags behind its files, so its summary may be older than its stamp.
    if (known?.stamp === stamp && (await known.summary).phase !== "running") return known.summary;
    const summary = this.open(folder).then(summarized, (error: unknown): RunSummary => {
      if (!(error instanceof Problem)) throw error;
      return { folder, phase: "damaged", short: "can't be read", sentence: error.message };
    });
    this.summaries.set(folder, { stamp, summary });
    return summary;
  }

  refresh(): void {
    this.changed.fire();
  }

  dispose(): void {
    this.isDisposed = true;
    this.changed.dispose();
  }

  /** By asking, since a killed process leaves no event to hear. */
  private async follow(run: { -readonly [Key in keyof Run]: Run[Key] }): Promise<void> {
    const { folder } = run.journal;
    this.followed.set(folder, run);
    while (run.isLive && !this.isDisposed) {
      await sleep(FOLLOW_MS);
      const [isLive, { events }] = [isLocked(folder), run.state];
      const state = await run.journal.readOn(run.state).catch(() => undefined);
      Object.assign(run, { state: state ?? run.state, isLive: isLive && state !== undefined });
      if (!isLive || !state) this.followed.delete(folder);
      if (state?.events !== events || !isLive) this.changed.fire();
    }
  }
}

function summarized({ journal: { folder, header }, state, isLive }: Run): RunSummary {
  const { ending, verdict, startedAt: time } = state;
  const about = { folder, header, time, usage: usageText(state), mix: mixOf(state) };
  if (isLive)
    return {
      ...about,
      phase: "running",
      short: header.comparison ? "comparing" : `running, ${budgetPercent(state)} of budget`,
      sentence: "It is going on.",
    };
  const isInterrupted = !ending || ending.stopReason === "interrupted";
  return {
    ...about,
    short: resultInShort(state),
    sentence: resultSentence(state),
    isConfirmed: isShown(verdict),
    hasWinner: !header.comparison && hasWinner(state),
    phase: isInterrupted ? "interrupted" : ending.status === "finished" ? "finished" : "stopped",
  };
}
