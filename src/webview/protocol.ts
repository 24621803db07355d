import * as z from "zod";
import type { Details } from "../reports/details";
import type { Breakdown } from "../reports/panel/breakdown";
import type { Comparison } from "../reports/panel/comparison";
import type { IterationView } from "../reports/panel/iterationViews";
import type { RunView } from "../reports/panel/runView";

// The page imports only types from here, which keeps zod out of its bundle.

const subjectSchema = z.union([
  z.object({ candidateId: z.string(), rowId: z.string().optional() }),
  z.object({ iteration: z.number() }),
]);

const questionSchema = z.discriminatedUnion("about", [
  z.object({ about: z.literal("details"), subject: subjectSchema }),
  z.object({ about: z.literal("comparison"), ids: z.tuple([z.string(), z.string()]), most: z.number() }),
  z.object({
    about: z.literal("breakdown"),
    ids: z.tuple([z.string(), z.string()]),
    shownId: z.string(),
    column: z.string().optional(),
  }),
  z.object({ about: z.literal("iterations"), first: z.number(), last: z.number() }),
]);

/** Of the dataset, from the output that this candidate gave on this row. */
const rowEditSchema = z.object({
  action: z.enum(["correct", "mustPass", "add"]),
  rowId: z.string(),
  candidateId: z.string(),
});

export const pageMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({
    type: z.literal("act"),
    action: z.enum([
      "stop",
      "pause",
      "resume",
      "addBudget",
      "hint",
      "tryMyEdit",
      "addRows",
      "switchModel",
      "compareAgain",
      "confirmComparison",
      "exportRun",
    ]),
  }),
  z.object({ type: z.literal("reveal") }),
  z.object({ type: z.literal("hideRevealed") }),
  z.object({ type: z.literal("review"), candidateId: z.string() }),
  z.object({ type: z.literal("openRow"), rowId: z.string() }),
  z.object({ type: z.literal("editRow"), edit: rowEditSchema }),
  /** The key comes back with the answer. */
  z.object({ type: z.literal("ask"), key: z.string(), question: questionSchema }),
]);

/** What the page leaves with VS Code, to come back as it was. */
export const pageStateSchema = z.object({
  runFolder: z.string(),
  tab: z.string().optional(),
  subject: subjectSchema.optional(),
});

/** What the user has selected: a candidate, one of its cells, or an iteration. */
export type Subject = z.infer<typeof subjectSchema>;
/** What is too large to send with every view is asked for when it is shown. */
export type Question = z.infer<typeof questionSchema>;
export interface Answers {
  details: Details;
  comparison: Comparison;
  breakdown: Breakdown;
  iterations: IterationView[];
}
export type RowEdit = z.infer<typeof rowEditSchema>;
export type PageState = z.infer<typeof pageStateSchema>;
export type PageMessage = z.infer<typeof pageMessageSchema>;
export type HostMessage =
  | { type: "view"; view: RunView; revealed?: Details }
  | { type: "noRun"; message: string }
  | { type: "answer"; key: string; answer: Answers[keyof Answers] };
