import * as z from "zod";

const tally = z.record(z.string(), z.number());

/**
 * What a search knows beside its events. It is saved after each iteration, so that a resumed run goes on
 * exactly as it would have. A run can do without it, so its shape may change from one release to the next.
 */
export const memorySchema = z.object({
  /** How many iterations had ended. */
  ended: z.number(),
  random: z.array(z.number()).length(4).optional(),
  /** The calls that the plan was made for. */
  plannedCalls: z.number().optional(),
  stalled: z.number(),
  gained: z.number(),
  sinceImprovement: z.number(),
  exhausted: z.boolean(),
  /** The reasons why the latest proposals, all in a row, could not be used. */
  refusals: z.array(z.string()),
  rejected: z.array(z.string()),
  echoes: z.number(),
  kinds: z.record(z.string(), z.object({ tried: z.number(), won: z.number() })),
  turns: tally,
  races: z.array(z.object({ promise: z.number(), gain: z.number(), rows: z.number(), scatter: z.number() })),
  /** The lines that the search added, oldest first, each with the ids of the rows that it was made for. */
  lines: z.array(
    z.object({ text: z.string(), witnesses: z.array(z.string()), since: z.number(), checks: z.number() }),
  ),
  /** By row id. */
  showings: tally,
  /** The ids of the rows that random minibatches have yet to take. */
  waiting: z.array(z.string()),
});

export type Memory = z.infer<typeof memorySchema>;

export function newMemory(ended = 0): Memory {
  return {
    ended,
    stalled: 0,
    gained: 0,
    sinceImprovement: 0,
    exhausted: false,
    echoes: 0,
    refusals: [],
    rejected: [],
    kinds: {},
    turns: {},
    races: [],
    lines: [],
    showings: {},
    waiting: [],
  };
}
