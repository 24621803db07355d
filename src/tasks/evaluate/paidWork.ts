import { BudgetSpent } from "../../ledger/budget";
import { Ledger, type LedgerOptions } from "../../ledger/ledger";
import { Past } from "../../ledger/past";
import { Scoring } from "../../ledger/scoring";
import type { ChatModel } from "../../models/chatModel";
import { messageOf, Problem } from "../../problem";
import type { Limits } from "../../record/events";
import type { Row } from "../../record/row";
import type { OtherWork, RunHeader } from "../../runs/header";
import { Journal, type SavedRun } from "../../runs/journal";
import { newWorkFolder } from "../../runs/runFolders";
import { dollars } from "../../text/figures";
import { conditionsOf } from "../build/conditions";
import type { LoadedTask } from "../build/loadTask";
import { ProjectWatch } from "../run/projectWatch";
import type { Task } from "../settings/readSettings";

export interface WorkOptions extends Pick<LedgerOptions, "signal" | "onEvent"> {
  work: OtherWork;
  /** A task's calls are counted for a search, so of its own limits only the money binds here. */
  limits?: Limits;
  /** The same work, cut short. It goes on in that journal, and only the missing calls are made. */
  unfinished?: SavedRun;
}

/** Does paid work that is no run on a ledger of its own, with a journal in `.gepa/work`. Throws what the work throws. */
export async function paidWork<T>(
  task: Task,
  folder: string,
  { work, limits, signal, onEvent, unfinished, ...about }: WorkOptions & Partial<RunHeader>,
  use: (ledger: Ledger, journal?: Journal) => Promise<T>,
): Promise<T> {
  const { name, targets, budget } = task;
  const header = { work, task: name, targets, randomSeed: 0, conditions: {}, inputs: [], ...about };
  let [journal, unsaved]: [Journal?, string?] = [];
  const past = unfinished && new Past(unfinished.state);
  await unfinished?.journal.replay((event, position) => past?.add(event, position));
  await unfinished?.journal.reopen();
  try {
    journal = unfinished?.journal ?? Journal.create(newWorkFolder(folder, work), header);
  } catch (error) {
    // Its results are handed over at once, so a read-only folder need not stop it.
    unsaved = `No journal of this is kept. ${messageOf(error)}`;
  }
  const maxCost = limits?.maxCost ?? (typeof budget === "object" ? budget.maxCost : undefined);
  const ledger = new Ledger({
    limits: { ...limits, maxCost },
    signal,
    now: Date.now,
    journal,
    onEvent,
    past,
  });
  if (past) ledger.emit({ type: "resumed" });
  if (unsaved) ledger.warn(unsaved);

  const result = use(ledger, journal);
  await ledger.run(async () => {
    await result;
    signal.throwIfAborted();
    return "scored";
  });
  journal?.close();
  return result;
}

/** The same for work that scores. It checks the models and marks the rows first, and closes the evaluators after. */
export async function paidScoring<T>(
  loaded: LoadedTask,
  { ran, ...options }: WorkOptions & Partial<RunHeader> & { ran: readonly Row[] },
  use: (scoring: Scoring) => Promise<T>,
): Promise<T> {
  const { task, folder, built, taskRows } = loaded;
  try {
    await built.checkModels(options.signal);
    taskRows.saveSplit(ran);
    const conditions = options.conditions ?? (await conditionsOf(task, built, folder));
    const about = { taskModel: built.taskModel?.name, conditions };
    const project = await ProjectWatch.of(loaded, conditions);
    if (options.unfinished) project?.requireSameAs(options.unfinished.journal.folder);
    return await paidWork(task, folder, { ...options, ...about }, (ledger, journal) => {
      const guarded = journal && project?.guarding(built.evaluator, journal.folder, () => false);
      return use(
        new Scoring(ledger, { evaluator: guarded ?? built.evaluator, concurrency: built.concurrency }),
      ).finally(() => journal && project?.settle(journal.folder));
    });
  } finally {
    await built.close();
  }
}

/** The same model, with each request and reply in the journal, and the end of the money as a fault to tell. */
export function onLedger(model: ChatModel, ledger: Ledger): ChatModel {
  return {
    complete: async (messages, context, options) => {
      const reply = await withinBudget(ledger, model.complete(messages, context, options));
      const request = messages.map(({ content }) => content).join("\n\n");
      ledger.emit({ type: "reflected", iteration: 0, request, reply: reply.text });
      return reply;
    },
  };
}

export function withinBudget<T>({ budget }: Ledger, call: Promise<T>): Promise<T> {
  return call.catch((error: unknown) => {
    if (!(error instanceof BudgetSpent)) throw error;
    const limit = dollars(budget.limits.maxCost ?? 0);
    throw new Problem("input", `Another call could pass the cost limit of ${limit}.`);
  });
}
