import type { Role, Spend, Use } from "../record/events";
import type { CallContext } from "./calls";

/**
 * A context that notes what running the candidate takes. That is an evaluation's first call, or each model call of a
 * recorded program, since any others only score its output. A kept reply takes nothing, and so tells nothing.
 */
export function watchUse(
  given: CallContext,
  now: () => number,
): { context: CallContext; use(): Use | undefined } {
  const { meter, onReuse } = given;
  const seen: { use?: Use; since?: number; isOver?: boolean } = {};
  const note = (role: Role, started: number, { cost, inputTokens, outputTokens = 0 }: Spend): void => {
    if (seen.isOver === true || role === "critic" || (seen.use && role !== "task")) return;
    const before = seen.use ?? { tokens: 0, cost: 0 };
    seen.since = Math.min(started, seen.since ?? started);
    seen.isOver = role !== "task";
    seen.use = {
      seconds: (now() - seen.since) / 1000,
      ...(inputTokens !== undefined &&
        before.tokens !== undefined && { tokens: before.tokens + inputTokens + outputTokens }),
      ...(cost !== null && before.cost !== undefined && { cost: before.cost + cost }),
    };
  };
  const context: CallContext = {
    ...given,
    onUse: (use) => Object.assign(seen, { use, isOver: true }),
    onReuse:
      onReuse &&
      ((role) => {
        seen.isOver = true;
        onReuse(role);
      }),
    meter: {
      reserve: async (role, forecast) => {
        const reservation = await meter.reserve(role, forecast);
        const started = now();
        return {
          ...reservation,
          settle: (spend) => {
            if (!spend.isPreflight) note(role, started, spend);
            reservation.settle(spend);
          },
        };
      },
    },
  };
  return { context, use: () => seen.use };
}
