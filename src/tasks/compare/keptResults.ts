import { createHash } from "node:crypto";
import * as z from "zod";
import type { Evaluator } from "../../ledger/calls";
import { watchUse } from "../../ledger/watchUse";
import type { ReplyStore } from "../../models/reusing";
import { outcomeSchema, useSchema, type Role } from "../../record/events";
import type { Row } from "../../record/row";

const keptSchema = z.object({ outcome: outcomeSchema, use: useSchema.optional() });

export interface Keeping {
  store: ReplyStore;
  /** Whose call a kept result spares. */
  role: Role;
  /** All that the result on this row depends on. */
  causesOf: (row: Row) => unknown;
  /** Whether those causes still hold, now that a call has returned. */
  isUnchanged: () => boolean;
}

/**
 * The same evaluator, which keeps whole results beside the kept replies and under their rules. That spares a
 * program's calls too, and a result remembers what its call cost and took.
 */
export function keepingResults(inner: Evaluator, { store, role, causesOf, isUnchanged }: Keeping): Evaluator {
  return {
    ...{ range: inner.range, isSpeed: inner.isSpeed, metric: inner.metric },
    evaluate: async (components, row, context) => {
      if (!context.onReuse) return inner.evaluate(components, row, context);
      const causes = JSON.stringify([components, row.id, causesOf(row)]);
      const key = `${createHash("sha256").update(causes).digest("hex")}-result`;
      const kept = keptSchema.safeParse(store.get(key)).data;
      if (kept) {
        context.onReuse(role);
        context.onUse?.(kept.use);
        return kept.outcome;
      }
      const watch = watchUse(context, Date.now);
      const outcome = await inner.evaluate(components, row, watch.context);
      // A crash may come from what no file shows, such as a key that is not set.
      if (outcome.status === "scored" && !outcome.crashed && isUnchanged())
        store.set(key, { outcome, use: watch.use() });
      return outcome;
    },
  };
}
