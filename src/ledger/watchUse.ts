import type { Use } from "../record/events";
import type { CallContext } from "./calls";

/**
 * A context that notes what running the candidate takes. That is an evaluation's first call, since any others
 * only score its output. A kept reply takes nothing, and so tells nothing.
 */
export function watchUse(
  given: CallContext,
  now: () => number,
): { context: CallContext; use(): Use | undefined } {
  const { meter, onReuse } = given;
  const seen: { use?: Use; isOver?: boolean } = {};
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
            const { cost, inputTokens, outputTokens = 0, isPreflight } = spend;
            if (!seen.isOver && !isPreflight && role !== "critic") {
              seen.isOver = true;
              seen.use = {
                seconds: (now() - started) / 1000,
                ...(inputTokens !== undefined && { tokens: inputTokens + outputTokens }),
                ...(cost !== null && { cost }),
              };
            }
            reservation.settle(spend);
          },
        };
      },
    },
  };
  return { context, use: () => seen.use };
}
