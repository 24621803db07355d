import * as z from "zod";

// A comparison is recorded as a run of two candidates: the other version, and then the prompt as it is now.

export const comparisonSchema = z.object({
  /** What to call each candidate. */
  names: z.tuple([z.string(), z.string()]),
  /** A verdict follows the look. */
  confirms: z.boolean(),
  /** Each side has a task model of its own. */
  ofModels: z.boolean().optional(),
  /** A critic picks the better of each two outputs, and a score is a share of its picks. */
  isPairwise: z.boolean().optional(),
});

/** What the search rows say. Whoever edits a prompt can see them, so this is never a verdict. */
export const lookSchema = z.object({
  status: z.enum(["better", "worse", "unclear", "no-change"]),
  /** The other version's, and then the prompt's. */
  scores: z.tuple([z.number(), z.number()]).nullable(),
  gain: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
  confidence: z.number(),
  rows: z.number(),
  /** Each of `rows` is a group of related rows. */
  grouped: z.boolean().optional(),
  fixed: z.number(),
  broken: z.number(),
  /** Neither side could be scored on these. */
  leftOut: z.number(),
  obstacle: z.literal("failures").optional(),
  /** The rows that a limit left without a result. */
  notRun: z.number(),
  /** The ids of the must-pass rows on which the prompt did worse, twice. */
  brokenMustPass: z.array(z.string()),
});

export type Look = z.infer<typeof lookSchema>;
