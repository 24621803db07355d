import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import * as z from "zod";
import { messageOf, Problem } from "../../problem";
import { isMix } from "../../record/state";
import { resultForAgent } from "../../reports/agentText";
import { comparisonText } from "../../reports/compare/comparisonResult";
import { evaluationText } from "../../reports/evaluationText";
import type { Version } from "../../runs/header";
import { isLocked } from "../../runs/lock";
import { savedRunFolders } from "../../runs/runFolders";
import { evaluateTask } from "../../tasks/evaluate/evaluateTask";
import type { PreparedRun } from "../../tasks/run/prepareRun";
import { readTask } from "../../tasks/settings/readSettings";
import { prepareTaskComparison } from "../commands/comparePrompt";
import type { ToolName } from "../names";
import { prepareTask } from "../run/prepareTask";
import { loadReadyTask } from "../run/readyTask";
import { rowsOfTask } from "../run/rowsOfTask";
import type { RunDisplay } from "../run/runner";
import type { Services } from "../services";
import type { ProblemReporter } from "../views/problemReporter";
import { signalOf } from "../views/progress";
import { requireTrust } from "../workspace/documents";
import { findTask, termsOf, type FoundTask } from "./findTask";

const inputSchema = z.object({
  task: z.string().optional(),
  against: z.string().optional(),
  waitSeconds: z.number().optional(),
});
const MOST_WAIT_SECONDS = 600;
const POLL_MS = 250;
const VERBS: Partial<Record<ToolName, string>> = {
  gepa_evaluate: "Evaluate",
  gepa_compare: "Compare",
  gepa_optimize: "Optimize",
};

/** What a chat agent may do. It names a task and at most a revision, so it can't choose a budget, a model or a command. */
export class AgentTools {
  constructor(
    private readonly services: Services,
    private readonly problems: ProblemReporter,
  ) {}

  /** Whatever spends is confirmed in the chat. */
  prepare(tool: ToolName, input: unknown): vscode.PreparedToolInvocation {
    const found = this.taskIn(input);
    const verb = VERBS[tool];
    if (verb === undefined) return { invocationMessage: "Reading GEPA's result" };
    const message = new vscode.MarkdownString().appendText(`${termsOf(found)} No file is changed.`);
    return { confirmationMessages: { title: `${verb} this prompt with GEPA?`, message } };
  }

  async invoke(tool: ToolName, input: unknown, token: vscode.CancellationToken): Promise<string> {
    const found = this.taskIn(input);
    const signal = signalOf(token);
    if (tool === "gepa_result") return this.result(found, inputSchema.parse(input).waitSeconds, signal);
    // The chat's confirmation can be turned off, and an agent can edit the settings.
    await this.services.approvals.requireForAgents(termsOf(found), found.draft.folder);
    try {
      await requireSealsKept(found);
      if (tool === "gepa_compare") return await this.compare(found, inputSchema.parse(input).against, signal);
      return await (tool === "gepa_evaluate" ? this.evaluate(found, signal) : this.optimize(found, signal));
    } catch (error) {
      void this.problems.report(error, found.draft.folder.uri);
      throw withoutRows(error);
    }
  }

  private taskIn(input: unknown): FoundTask {
    requireTrust();
    return findTask(inputSchema.parse(input).task, this.services.keys);
  }

  private async evaluate({ draft, name }: FoundTask, signal: AbortSignal): Promise<string> {
    const loaded = await loadReadyTask(draft, name, this.services);
    const { maxCalls } = loaded.limits;
    return evaluationText(await evaluateTask(loaded, { signal, limits: { maxCalls } }));
  }

  /** It only looks. A file of the agent's choice could be any secret, and a confirmation would spend a try. */
  private async compare({ draft, name }: FoundTask, words = "HEAD", signal: AbortSignal): Promise<string> {
    const against: Version = words === "none" ? { kind: "none" } : { kind: "revision", revision: words };
    const options = { against, confirms: false, maxCalls: "as-a-run", signal } as const;
    const prepared = await prepareTaskComparison(draft, name, this.services, options);
    const { journal, result } = await prepared.start(prepared.folder, () => undefined);
    const { state, error } = await result;
    if (error instanceof Error) throw error;
    return comparisonText({ journal, state });
  }

  /** Resolves once the run has begun. From then on it is the user's, and outlives the chat's turn. */
  private optimize({ draft, name }: FoundTask, cancelled: AbortSignal): Promise<string> {
    const { runner, panel } = this.services;
    return new Promise((resolve, reject) => {
      let hasBegun = false;
      const display: RunDisplay = {
        announce: (run) => panel.announce(run),
        show: (run) => {
          panel.show(run);
          hasBegun = true;
          resolve(`The run of ${name} has begun. Call gepa_result to wait for its verdict.`);
        },
      };
      const prepare = async (signal: AbortSignal): Promise<PreparedRun> => {
        const prepared = await prepareTask(draft, name, this.services, signal);
        if (cancelled.aborted) throw new vscode.CancellationError();
        return prepared;
      };
      runner.run(draft.folder, display, prepare).catch((error: unknown) => {
        if (hasBegun) void this.problems.report(error, draft.folder.uri);
        else reject(error instanceof Error ? error : new Error(messageOf(error)));
      });
    });
  }

  private async result({ draft, name }: FoundTask, waitSeconds = 0, signal: AbortSignal): Promise<string> {
    const folders = await savedRunFolders(draft.folder.uri.fsPath, name);
    // An older run may have been resumed.
    for (const folder of [...folders.filter(isLocked), ...folders]) {
      const run = await this.services.library.open(folder);
      if (run.journal.header.task !== name || isMix(run.state)) continue;
      const end = Date.now() + 1000 * Math.min(waitSeconds, MOST_WAIT_SECONDS);
      while (run.isLive && Date.now() < end && !signal.aborted) await sleep(POLL_MS);
      return resultForAgent(run.journal.header, run.state, run.isLive);
    }
    return `The task ${name} has no run yet. Call gepa_optimize to start one.`;
  }
}

/** An agent can edit the settings, and some of them give sealed rows to the search. */
async function requireSealsKept({ draft, name }: FoundTask): Promise<void> {
  const task = readTask(draft.raw, name, process.env);
  const { unsealed } = await rowsOfTask(draft, task);
  if (unsealed > 0)
    throw new Problem(
      "input",
      `The settings of ${name} would unseal ${unsealed} of its rows for good, so only the user can run it.`,
    );
}

/** A fault in a dataset may quote a sealed row, so the agent learns only where it is. */
function withoutRows(error: unknown): Error {
  if (error instanceof vscode.CancellationError) return error;
  const remedy = error instanceof Problem ? error.remedy : undefined;
  return new Error(
    remedy?.action === "openFile"
      ? `${remedy.file} has a fault${remedy.line ? ` at line ${remedy.line}` : ""}. The user has been told what it is.`
      : messageOf(error),
  );
}
