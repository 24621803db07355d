import * as z from "zod";
import type { Details } from "../reports/details";
import type { RunView } from "../reports/runView";

// The page imports only types from here, which keeps zod out of its bundle.

const subjectSchema = z.union([
  z.object({ candidateId: z.string(), rowId: z.string() }),
  z.object({ iteration: z.number() }),
]);

export const pageMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({
    type: z.literal("act"),
    action: z.enum(["stop", "pause", "resume", "addBudget", "hint", "tryMyEdit"]),
  }),
  z.object({ type: z.literal("reveal") }),
  z.object({ type: z.literal("hideRevealed") }),
  z.object({ type: z.literal("review"), candidateId: z.string() }),
  z.object({ type: z.literal("inspect"), subject: subjectSchema }),
]);

/** What the user has selected: a cell, or an iteration's reflection. */
export type Subject = z.infer<typeof subjectSchema>;
export type PageMessage = z.infer<typeof pageMessageSchema>;
export type HostMessage =
  | { type: "view"; view: RunView; revealed?: Details }
  | { type: "details"; subject: Subject; details: Details };
