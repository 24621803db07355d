import * as z from "zod";
import { GOAL_NAMES } from "../record/events";
import { targetSchema } from "../targets/target";

/** Paid work that is journalled and is no run, each with what to call it. */
export const OTHER_WORK = {
  evaluation: "an evaluation",
  dryRun: "a dry run",
  replay: "a replay",
  drafting: "the drafting of rows and a rubric",
  criticCheck: "a check of the critic",
  comparison: "a comparison",
};
export type OtherWork = keyof typeof OTHER_WORK;

/** Where the other side of a comparison comes from. `saved` is the prompt without its unsaved edits. */
const versionSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["same", "saved", "none"]) }),
  z.object({ kind: z.literal("revision"), revision: z.string(), commit: z.string().optional() }),
  z.object({ kind: z.literal("file"), file: z.string() }),
  z.object({ kind: z.literal("run"), folder: z.string(), candidate: z.string().optional() }),
]);
const comparisonRequestSchema = z.object({
  against: versionSchema,
  /** The other side's task model, if it has its own. */
  model: z.string().optional(),
  confirms: z.boolean(),
});
export type Version = z.infer<typeof versionSchema>;
export type ComparisonRequest = z.infer<typeof comparisonRequestSchema>;

export const headerSchema = z.object({
  /** A run has none. */
  work: z.enum(Object.keys(OTHER_WORK) as OtherWork[]).optional(),
  id: z.uuid().optional(),
  task: z.string().optional(),
  objective: z.string().optional(),
  /** The settings that a command laid over the task's own, for this run alone. */
  aim: z.object({ goal: z.enum(GOAL_NAMES).optional(), newModel: z.string().optional() }).optional(),
  /** By component. A seed that came from no file has none. */
  targets: z.record(z.string(), targetSchema),
  taskModel: z.string().optional(),
  reflectionModel: z.string().optional(),
  randomSeed: z.number(),
  /** What its records in `.gepa/splits` are named after, if it has sealed rows. */
  split: z
    .string()
    .regex(/^[\w-]+\.json$/)
    .optional(),
  /** A hash of each thing that its scores depend on. */
  conditions: z.record(z.string(), z.string()),
  /** The files that its task reads, so that no output is written over one. */
  inputs: z.array(z.string()),
  /** A hash of the `--base-url` through which its models were reached. */
  endpoint: z.string().optional(),
  /** A task that flags gave, if it names no command and no address. */
  definition: z.unknown().optional(),
  /** The flags that gave its task, less any value that is a command or an address. */
  flags: z.array(z.string()).optional(),
  /** The commit that was checked out, and whether the targets' files differed from it. */
  commit: z.object({ hash: z.string(), isEdited: z.boolean() }).optional(),
  comparison: comparisonRequestSchema.optional(),
  /** How often an evaluation runs each row. */
  repeats: z.int().min(1).max(100).optional(),
  /** It is a result that awaits review, with the search left out. */
  staged: z.boolean().optional(),
});

/** What a run was about. It describes and never directs: nothing in it chooses a command or an endpoint. */
export type RunHeader = z.infer<typeof headerSchema>;
