import { forecast, type Forecast, type Sample } from "../../engine/forecast";
import { testedRows } from "../../engine/optimize";
import { answerText } from "../../evaluators/scorer";
import { BudgetSpent } from "../../ledger/budget";
import type { CallOptions, Message } from "../../models/chatModel";
import { Problem } from "../../problem";
import { emptyIn } from "../../record/components";
import type { Outcome, Role, Spend, TimedEvent } from "../../record/events";
import type { Row } from "../../record/row";
import { loadTask } from "../build/loadTask";
import type { Seed } from "../build/seed";
import { buildModel, type ModelAccess } from "../build/taskModels";
import { proposerOf } from "../build/taskProposer";
import { nameOfModel } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { paidScoring } from "./paidWork";

export interface Exchange {
  role: Role;
  model: string;
  messages: readonly Message[];
  options?: CallOptions;
  reply: string;
}

export interface DryRun {
  rows: (Sample & { row: Row; outcome: Outcome; exchanges: Exchange[] })[];
  reflection: Sample & { exchanges: Exchange[] };
  forecast: Forecast;
  warnings: string[];
}

const ROWS_TRIED = 3;

/** Tries three search rows and one reflection on them, one call at a time. It saves no run. */
export async function dryRun(
  task: Task,
  seed: Seed,
  surroundings: Surroundings,
  signal: AbortSignal,
): Promise<DryRun> {
  if (emptyIn(seed.texts).length > 0)
    throw new Problem("input", "There is no text to try: the prompt is empty.");
  const exchanges: Exchange[] = [];
  const models = recording(surroundings.models, exchanges);
  const loaded = await loadTask(task, seed, { ...surroundings, models });
  const { built, taskRows, parts, limits, warnings } = loaded;
  const reflector = await buildModel("reflection", task.reflectionModel, models);
  const proposer = proposerOf(loaded, reflector);
  await reflector.check(signal);
  const searchModel = nameOfModel(task.searchModel ?? task.newModel);
  if (searchModel !== undefined)
    warnings.push(
      `This tries and prices the task's own model. A run would search on ${searchModel}, at that model's price.`,
    );

  const bills: Spend[] = [];
  const onEvent = ({ event }: TimedEvent): void => {
    if (event.type === "warned") warnings.push(event.message);
    if (event.type === "spent")
      bills.push(event.role === "evaluator" ? { cost: event.spend.cost ?? 0 } : event.spend);
  };
  const sampled = async <T>(work: () => Promise<T>): Promise<[T, Sample & { exchanges: Exchange[] }]> => {
    const started = performance.now();
    const result = await work().catch((error: unknown) => {
      throw error instanceof BudgetSpent
        ? new Problem("input", "The cost limit doesn't pay for even a dry run.")
        : error;
    });
    const cost = bills
      .splice(0)
      .reduce<number | null>((sum, { cost }) => (sum === null || cost === null ? null : sum + cost), 0);
    return [result, { cost, seconds: (performance.now() - started) / 1000, exchanges: exchanges.splice(0) }];
  };

  const tried = taskRows.rows.training.slice(0, Math.min(ROWS_TRIED, limits.maxCalls ?? Infinity));
  const ran = [...tried, ...taskRows.rows.mustPass];
  const options = { work: "dryRun", reflectionModel: reflector.name, signal, onEvent, ran } as const;
  const { rows, reflection } = await paidScoring(loaded, options, async (scoring) => {
    const { ledger } = scoring;
    const candidate = ledger.addCandidate(0, { components: seed.texts, parents: [], origin: "seed" });
    const rows: DryRun["rows"] = [];
    for (const row of tried) {
      const [outcome, sample] = await sampled(() => scoring.scoreOnce(0, candidate, row));
      rows.push({ row, outcome, ...sample });
    }
    const [component = ""] = Object.keys(seed.texts);
    // Showing a row spends it, so only those that are spent already go with the results.
    const spent = taskRows.rows.training.slice(rows.length).filter((row) => taskRows.split?.wasSearched(row));
    const others = parts.failures ? spent : [];
    const revision = { parent: seed.texts, component, traces: rows, others };
    const [, reflection] = await sampled(() =>
      ledger.reflect(0, component, (context) => proposer.revise(revision, context)),
    );
    return { rows, reflection };
  });
  const shape = {
    rows: taskRows.rows,
    tested: testedRows(taskRows).length,
    parts,
    limits,
    concurrency: built.concurrency,
  };
  return { rows, reflection, forecast: forecast(shape, rows, reflection), warnings: [...new Set(warnings)] };
}

function recording(access: ModelAccess, exchanges: Exchange[]): ModelAccess {
  return {
    ...access,
    // It measures what calls cost and take.
    replies: undefined,
    observed: (chat, model, role) => ({
      complete: async (messages, context, options) => {
        const exchange = { role, model, messages: [...messages], options, reply: "" };
        exchanges.push(exchange);
        const reply = await chat.complete(messages, context, options);
        exchange.reply = answerText(reply);
        return reply;
      },
    }),
  };
}
