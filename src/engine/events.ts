import * as z from "zod";
import { rowSchema } from "./row";

// These shapes are stored in journals: change one only with a new format version and a migration.

const componentsSchema = z.record(z.string(), z.string());

const candidateSchema = z.object({
  id: z.string(),
  components: componentsSchema,
  parents: z.array(z.string()),
});

const trace = { output: z.string().optional(), diagnostics: z.record(z.string(), z.string()) };

const outcomeSchema = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("scored"),
    score: z.number(),
    objectives: z.record(z.string(), z.number()).optional(),
    ...trace,
  }),
  z.object({ status: z.literal("failed"), error: z.string(), ...trace }),
]);

const limitsSchema = z.object({
  maxCalls: z.number().optional(),
  maxCost: z.number().optional(),
  maxIterations: z.number().optional(),
});

const roleSchema = z.enum(["task", "reflection", "evaluator"]);

/** A cost of null is unknown, which is not the same as free. */
const spendSchema = z.object({
  cost: z.number().nullable(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
});

const setupSchema = z.object({
  strategy: z.string(),
  mode: z.enum(["single-task", "multi-task", "generalize"]),
  limits: limitsSchema,
  /** The components that had no text, so that the seed holds a draft of them. */
  drafted: z.array(z.string()),
  /** The lowest and the highest score, where the evaluator declares them. */
  range: z.tuple([z.number(), z.number()]).optional(),
});

const endingSchema = z.object({
  status: z.enum(["finished", "stopped", "failed"]),
  stopReason: z.enum(["budget", "iterations", "perfect", "no-proposals", "user", "error"]),
  error: z.string().optional(),
});

const evaluation = { iteration: z.number(), candidateId: z.string(), rowId: z.string() };

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), setup: setupSchema }),
  z.object({ type: z.literal("planned"), validationRowIds: z.array(z.string()), minibatchSize: z.number() }),
  z.object({ type: z.literal("rowUsed"), row: rowSchema }),
  z.object({
    type: z.literal("iterationStarted"),
    iteration: z.number(),
    parentId: z.string(),
    rowIds: z.array(z.string()),
  }),
  z.object({ type: z.literal("reflected"), iteration: z.number(), request: z.string(), reply: z.string() }),
  z.object({ type: z.literal("proposed"), iteration: z.number(), candidate: candidateSchema }),
  z.object({ type: z.literal("evaluated"), ...evaluation, outcome: outcomeSchema }),
  z.object({ type: z.literal("abandoned"), ...evaluation }),
  z.object({ type: z.literal("admitted"), candidateId: z.string() }),
  z.object({
    type: z.literal("iterationEnded"),
    iteration: z.number(),
    result: z.enum(["kept", "rejected", "skipped"]),
    reason: z.string(),
  }),
  z.object({ type: z.literal("spent"), role: roleSchema, spend: spendSchema }),
  z.object({ type: z.literal("warned"), message: z.string() }),
  z.object({ type: z.literal("ended"), ending: endingSchema }),
]);

/** `at` is in milliseconds since 1970. */
export const timedEventSchema = z.object({ at: z.number(), event: eventSchema });

export type RunEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;
export type TimedEvent = z.infer<typeof timedEventSchema>;
export type Components = z.infer<typeof componentsSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Limits = z.infer<typeof limitsSchema>;
export type Role = z.infer<typeof roleSchema>;
export type Spend = z.infer<typeof spendSchema>;
export type Setup = z.infer<typeof setupSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type StopReason = Ending["stopReason"];
