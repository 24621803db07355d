import { cellOf, checksOf } from "../../datasets/columns";
import { PairwiseCritic } from "../../evaluators/pairwiseCritic";
import { RowFailed } from "../../evaluators/scorer";
import type { CallContext, Evaluator } from "../../ledger/calls";
import { watchUse } from "../../ledger/watchUse";
import { RequestRefused } from "../../models/chatModel";
import type { Components, Outcome, Use } from "../../record/events";
import type { Row } from "../../record/row";
import type { LoadedTask } from "../build/loadTask";
import { columnsOf, readRowFiles } from "../build/rowFiles";
import { rubricOf } from "../build/taskEvaluator";
import type { Task } from "../settings/readSettings";

/** One of the two things that are compared. */
export interface Side {
  texts: Components;
  evaluator: Evaluator;
}

interface Duel {
  outcomes: Outcome[];
  uses: (Use | undefined)[];
}

const PLAIN_RUBRIC = "The output does what the case asks for, and is correct, complete and clear.";

/** Rows that have neither answers nor checks, and no evaluator named for them, can still be compared by a critic. */
export async function withCriticIfNeeded(task: Task, folder: string): Promise<Task> {
  const namesNone = task.evaluators.every(
    ({ settings }) => settings.type === "checks" && !settings.checks?.length,
  );
  if (!namesNone) return task;
  const rows = (await readRowFiles(task, folder)).flatMap((file) => file.rows);
  if (hasAnswers(task, rows) || rows.some((row) => checksOf(row).length > 0)) return task;
  return {
    ...task,
    evaluators: [{ name: "critic", weight: 1, settings: { type: "critic", rubric: PLAIN_RUBRIC } }],
  };
}

/** Where only critics score outputs, and there is no right answer to score them by. A model picks more surely than it grades. */
export async function pairwiseCriticOf({
  task,
  taskRows,
  built,
  folder,
}: LoadedTask): Promise<PairwiseCritic | undefined> {
  const critics = task.evaluators.flatMap(({ settings }) =>
    settings.type === "critic" && settings.judges !== "text" ? settings : [],
  );
  const [model] = built.critics.values();
  const needsScores = built.evaluator.metric !== undefined || critics.length < task.evaluators.length;
  if (!model || needsScores || hasAnswers(task, taskRows.all)) return undefined;
  const rubrics = critics.map(async (critic) => [
    await rubricOf(critic, folder),
    ...Object.entries(critic.dimensions ?? {}).map(([name, meaning]) => `- ${name}: ${meaning}`),
  ]);
  return new PairwiseCritic(model.chat, (await Promise.all(rubrics)).flat().join("\n"), task.objective);
}

/**
 * Evaluators that score each side by its share of the critic's picks. The n-th calls of both sides on a row are
 * answered by one duel, which the earlier of them pays for.
 * @param sides their evaluators need only give outputs
 * @param shown the row as the critic may see it
 */
export function duelling(
  sides: readonly Side[],
  critic: PairwiseCritic,
  shown: (row: Row) => Row,
): Evaluator[] {
  const duels = new Map<string, Promise<Duel>>();
  const duel = async (row: Row, context: CallContext): Promise<Duel> => {
    const { outcomes, uses }: Duel = { outcomes: [], uses: [] };
    for (const { texts, evaluator } of sides) {
      const watch = watchUse(context, Date.now);
      outcomes.push(await evaluator.evaluate(texts, row, watch.context));
      uses.push(watch.use());
    }
    return { outcomes: await judged(outcomes, row, context), uses };
  };
  const judged = async (outcomes: Outcome[], row: Row, context: CallContext): Promise<Outcome[]> => {
    const [one = {}, other = {}] = outcomes;
    // Another try of one side alone would be set against an output that is not the recorded one.
    if (outcomes.some(({ status }) => status === "failed"))
      return outcomes.map((own) =>
        own.status === "failed" ? { ...own, isLasting: true } : { ...own, score: 1 },
      );
    try {
      const { share, reason } = await critic.prefer(shown(row), one, other, context);
      return outcomes.map((own, side) => ({
        ...own,
        score: side === 0 ? share : 1 - share,
        diagnostics: { ...own.diagnostics, critic: reason },
      }));
    } catch (error) {
      if (!(error instanceof RowFailed || error instanceof RequestRefused)) throw error;
      return outcomes.map(({ output, diagnostics }) => ({
        status: "failed",
        error: error.message,
        output,
        diagnostics,
      }));
    }
  };
  return sides.map((_, side) => {
    const calls = new Map<string, number>();
    return {
      range: [0, 1],
      evaluate: async (_components, row, context) => {
        // The look and the verdict may run the same row, and must share no duel.
        const place = `${row.id} ${context.side ? "test" : "look"}`;
        const count = calls.get(place) ?? 0;
        calls.set(place, count + 1);
        const shared = duels.get(`${place} ${count}`) ?? duel(row, context);
        duels.set(`${place} ${count}`, shared);
        const { outcomes, uses } = await shared;
        context.onUse?.(uses[side]);
        const outcome = outcomes[side];
        if (!outcome) throw new Error("A duel has an outcome for each side.");
        return outcome;
      },
    };
  });
}

function hasAnswers(task: Task, rows: readonly Row[]): boolean {
  return rows.some((row) => cellOf(row, columnsOf(task).expected)?.trim());
}
