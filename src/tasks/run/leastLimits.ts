import { leastCalls } from "../../engine/leastCalls";
import { testedRows } from "../../engine/optimize";
import type { Proposer } from "../../engine/ports";
import { BudgetSpent, FIRST_REPLY_TOKENS } from "../../ledger/budget";
import type { CallContext, Forecast } from "../../ledger/calls";
import type { CallOptions, ChatModel, Message } from "../../models/chatModel";
import { Problem } from "../../problem";
import { sum } from "../../record/arithmetic";
import { counted, dollars } from "../../text/figures";
import type { LoadedTask } from "../build/loadTask";

/** Before any reply has come, an evaluation's is taken to be this long. */
const USUAL_REPLY_TOKENS = 128;
/** A reflection's real request differs from the one that is priced here by its rows and their outputs. */
const REQUEST_HEADROOM = 1.1;

/** What a run's first reflection will reserve, at known prices. It sends nothing. */
export async function firstReflectionCost(
  { seed, taskRows, parts }: LoadedTask,
  proposer: Proposer,
): Promise<number> {
  const { training } = taskRows.rows;
  const outcome = {
    status: "scored",
    score: 0,
    output: "word ".repeat(USUAL_REPLY_TOKENS),
    diagnostics: {},
  } as const;
  const [component = ""] = Object.keys(seed.texts);
  const revision = {
    parent: seed.texts,
    component,
    traces: training.slice(0, parts.minibatchSize).map((row) => ({ row, outcome })),
    others: parts.failures ? training.slice(parts.minibatchSize) : [],
  };
  return REQUEST_HEADROOM * reserved(await forecastOf((context) => proposer.revise(revision, context)));
}

/** Throws, with the least limit that would do, if the task's can't pay for one proposal. */
export async function requireRoomToTry(loaded: LoadedTask, firstReflection: number): Promise<void> {
  const { task, taskRows, parts, limits } = loaded;
  const callsFrom = (from: number): number =>
    leastCalls(taskRows.rows, testedRows(taskRows).length, parts, from);
  const refusal = (key: string, limit: string, least: string): Problem =>
    new Problem(
      "input",
      `A limit of ${limit} is too small to try one proposal, so nothing was spent. The least that would do is ${least}.`,
      {
        action: "editSetting",
        path: ["gepa.tasks", task.name ?? "", "budget", key],
      },
    );
  const { maxCalls, maxCost } = limits;
  if (maxCalls !== undefined && callsFrom(maxCalls) > maxCalls)
    throw refusal("maxCalls", counted(maxCalls, "evaluator call"), String(callsFrom(maxCalls)));
  if (maxCost === undefined) return;

  const calls = evaluationCalls(loaded);
  const quotes = (more: CallOptions["sampling"]): Promise<Forecast[]> =>
    Promise.all(
      calls.map(({ chat, messages, options }) =>
        forecastOf((context) =>
          chat.complete(messages, context, { ...options, sampling: { ...options?.sampling, ...more } }),
        ),
      ),
    );
  const holds = await quotes({});
  // With a cap, every call reserves it, and the verdict keeps room for one such call too.
  const capped = Math.max(0, ...holds.map((hold) => (typeof hold === "number" ? hold : 0)));
  const neededWith = async (replyTokens: number): Promise<number> => {
    const costs = await quotes({ max_tokens: replyTokens });
    const each = sum(costs.map((cost, at) => Math.min(reserved(cost), reserved(holds[at]))));
    return Math.max(
      Math.max(firstReflection, capped) + capped + (callsFrom(1) + 1) * each,
      ...holds.map((hold) => reserved(hold) + each),
    );
  };
  // A limit that would do for one-word replies is not refused.
  if (maxCost < (await neededWith(1)))
    throw refusal(
      "maxCost",
      dollars(maxCost),
      `about ${dollars(roundedUp(await neededWith(USUAL_REPLY_TOKENS)))}`,
    );
}

/** The model calls of one evaluation, as near as they are known. */
function evaluationCalls({
  built,
  seed,
  taskRows,
}: LoadedTask): { chat: ChatModel; messages: readonly Message[]; options?: CallOptions }[] {
  const [row] = taskRows.rows.validation;
  if (!row) return [];
  const { taskModel, requests, critics } = built;
  const judged =
    JSON.stringify(row.value) +
    (taskModel ? "word ".repeat(USUAL_REPLY_TOKENS) : Object.values(seed.texts).join());
  return [
    ...(taskModel && requests ? [{ chat: taskModel.chat, ...requests.for(seed.texts, row) }] : []),
    ...[...critics.values()].map(({ chat }) => ({
      chat,
      messages: [{ role: "user", content: judged } as const],
    })),
  ];
}

/** What the call would reserve. It is refused there, before it is sent. */
async function forecastOf(call: (context: CallContext) => Promise<unknown>): Promise<Forecast> {
  let asked: Forecast;
  const reserve = (_: unknown, forecast: Forecast): Promise<never> => {
    asked = forecast;
    return Promise.reject(new BudgetSpent());
  };
  try {
    await call({
      iteration: 0,
      signal: new AbortController().signal,
      meter: { reserve },
      warn: () => undefined,
    });
  } catch (error) {
    // A fault of the request itself is the run's to tell.
    if (!(error instanceof BudgetSpent || error instanceof Problem)) throw error;
  }
  return asked;
}

function reserved(forecast: Forecast): number {
  return typeof forecast === "function" ? forecast(FIRST_REPLY_TOKENS) : (forecast ?? 0);
}

/** To the digits that are shown. */
function roundedUp(amount: number): number {
  const step = Math.min(0.01, 10 ** (Math.floor(Math.log10(amount)) - 1));
  return Math.ceil(amount / step) * step;
}
