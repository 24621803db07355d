import * as z from "zod";
import { comparisonSchema, lookSchema } from "./comparison";
import { rowSchema } from "./row";

// These shapes are stored in journals: change one only with a new format version and a migration.

const componentsSchema = z.record(z.string(), z.string());

/** A row whose text a candidate holds, with the start of the line that holds it. */
const quoteSchema = z.object({ rowId: z.string(), line: z.string() });

/** A row whose expected answer the reflection model takes to be wrong. */
const doubtSchema = z.object({ rowId: z.string(), file: z.string().optional(), line: z.number().optional() });

const candidateSchema = z.object({
  id: z.string(),
  components: componentsSchema,
  /** The first is the one that it was made from. */
  parents: z.array(z.string()),
  /** A trial only tests the evaluator, and is never offered. A shortened one is its parent less some lines. A restored one has a component back at its old text. A mix is the user's choice of hunks. */
  origin: z.enum([
    "seed",
    "reflection",
    "examples",
    "merge",
    "shortened",
    "restored",
    "trial",
    "mix",
    "user",
  ]),
  /** Why the reflection model proposed it. */
  reason: z.string().optional(),
  quotes: z.array(quoteSchema).optional(),
});

/** What a metric needs to know of a result, beside its score. */
const tallySchema = z.object({
  weight: z.number().optional(),
  /** The row's right answer. */
  label: z.string().optional(),
  /** The other label that a wrong output gave, if it gave one. */
  given: z.string().optional(),
});

/** One thing that a program did: a model call, or a step that it reported. */
const stepSchema = z.object({
  /** From 1. A long trace lacks some of its steps. */
  number: z.number(),
  name: z.string().optional(),
  /** Those whose text it sent. */
  components: z.array(z.string()).optional(),
  input: z.string(),
  output: z.string(),
  error: z.string().optional(),
});

const trace = {
  output: z.string().optional(),
  diagnostics: z.record(z.string(), z.string()),
  tally: tallySchema.optional(),
  steps: z.array(stepSchema).optional(),
  /** The components that the program sent, or may have. Absent where its steps don't show that. */
  sent: z.array(z.string()).optional(),
  /** The user's program crashed or timed out, so that the row counts as zero. */
  crashed: z.boolean().optional(),
};

export const METRIC_NAMES = ["mean", "macro-f1", "balanced-accuracy"] as const;

const metricSchema = z.object({
  name: z.enum(METRIC_NAMES),
  /** The greatest weight of any row, where rows have weights. */
  heaviest: z.number().optional(),
  /** How many labels the rows have. */
  labels: z.number().optional(),
});

/** What running a candidate on one row took. Scoring its output is no part of it. */
export const useSchema = z.object({
  seconds: z.number(),
  tokens: z.number().optional(),
  cost: z.number().optional(),
});

export const outcomeSchema = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("scored"),
    score: z.number(),
    objectives: z.record(z.string(), z.number()).optional(),
    ...trace,
  }),
  z.object({
    status: z.literal("failed"),
    error: z.string(),
    /** The same call would fail again. */
    isLasting: z.boolean().optional(),
    ...trace,
  }),
]);

const limitsSchema = z.object({
  maxCalls: z.number().optional(),
  maxCost: z.number().optional(),
  maxIterations: z.number().optional(),
  maxMinutes: z.number().optional(),
  targetScore: z.number().optional(),
  patience: z.number().optional(),
  minImprovement: z.number().optional(),
});

const roleSchema = z.enum(["task", "critic", "reflection", "evaluator"]);

/** A cost of null is unknown, which is not the same as free. */
const spendSchema = z.object({
  cost: z.number().nullable(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  /** It only tried the model, so it says nothing of what the role's calls cost. */
  isPreflight: z.boolean().optional(),
});

/** A request with no bill: a fair estimate of its cost, and what it reserved if it has a price. */
const unbilled = { role: roleSchema, likely: z.number(), most: z.number().optional() };

const findingsSchema = z.object({
  text: z.string(),
  sources: z.array(z.object({ url: z.string(), title: z.string().optional() })),
});

export const FRONTIER_TYPES = ["instance", "objective", "hybrid", "cartesian"] as const;

/** What a verdict rests on: sealed rows, re-runs of inputs that are the goal, or re-runs for want of rows. */
const basisSchema = z.enum(["sealed", "inputs", "too-few"]);

export const GOAL_NAMES = ["better", "shorter"] as const;

/** The names of two task models. */
const moveSchema = z.object({ from: z.string(), to: z.string() });

const setupSchema = z.object({
  strategy: z.string(),
  frontier: z.enum(FRONTIER_TYPES),
  basis: basisSchema,
  sealedRows: z.number(),
  /** It is no search, and only sets two versions against each other. */
  comparison: comparisonSchema.optional(),
  /** How many of the rows that the verdict may use were written by a model. */
  modelWrittenRows: z.number().optional(),
  mode: z.enum(["single-task", "multi-task", "generalize"]),
  limits: limitsSchema,
  /** The columns that hold a row's input and its right answer, and what else it takes to read the same rows. */
  columns: z
    .object({
      input: z.string(),
      expected: z.string(),
      sheet: z.string().optional(),
      skipUnlabelled: z.boolean().optional(),
    })
    .optional(),
  /** The components that had no text, so that the seed holds a draft of them. */
  drafted: z.array(z.string()),
  /** The lowest and the highest score, where the evaluator declares them. */
  range: z.tuple([z.number(), z.number()]).optional(),
  /** A score is how many times as fast as the seed a candidate runs. */
  isSpeed: z.boolean().optional(),
  /** Absent for the plain mean of the rows. */
  metric: metricSchema.optional(),
  goal: z.enum(GOAL_NAMES).optional(),
  /** The loss that counts as no worse, if the task sets it. */
  margin: z.number().optional(),
  /** The finalist is for another model, and is tested against the seed on the old one. */
  move: moveSchema.optional(),
  /** The model that the search ran on, where the verdict runs on another. */
  searchModel: z.string().optional(),
});

const stopReasonSchema = z.enum([
  ...(["budget", "iterations", "time", "score", "patience", "perfect", "no-proposals", "scored"] as const),
  ...(["shortest", "user", "paused", "outage", "interrupted", "error"] as const),
  "compared",
]);

const endingSchema = z.object({
  status: z.enum(["finished", "stopped", "failed"]),
  stopReason: stopReasonSchema,
  error: z.string().optional(),
});

const proposalSchema = z.union([
  z.object({
    text: z.string(),
    reason: z.string().optional(),
    doubts: z.array(doubtSchema).optional(),
  }),
  z.object({ refusal: z.string(), doubts: z.array(doubtSchema).optional() }),
]);

/** The baseline less the finalist, on the verdict's calls. Null is unknown. */
const savingSchema = z.object({
  /** The baseline's length, and the finalist's. */
  characters: z.tuple([z.number(), z.number()]),
  tokensPerThousandCalls: z.number().nullable(),
  dollarsPerThousandCalls: z.number().nullable(),
  secondsPerCall: z.number().nullable(),
});

export const verdictSchema = z.object({
  status: z.enum(["confirmed", "no-worse", "unconfirmed", "worse", "no-change"]),
  basis: basisSchema,
  /** The finalist less the seed, on fresh calls. Null where none were scored. */
  gain: z.number().nullable(),
  /** The seed's own score on those calls, and the finalist's. */
  scores: z.tuple([z.number(), z.number()]).optional(),
  /** Null where there are too few rows for one. */
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** The interval's level: 0.9 on a first try. */
  confidence: z.number(),
  /** Which try this is on the same sealed rows, since a tested text was last taken up. */
  attempt: z.number(),
  /** How many tests have used these rows in all, this one included. */
  uses: z.number().optional(),
  /** Sealed rows, or else pairs of runs. */
  rows: z.number(),
  /** Each of `rows` is a group of related rows. */
  grouped: z.boolean().optional(),
  fixed: z.number(),
  broken: z.number(),
  leftOut: z.number(),
  /** On the rows that chose the finalist, so it flatters. */
  searchGain: z.number(),
  /** About how many more of `rows` would confirm a gain of this size, or else one of `gainToSettle`. */
  rowsToSettle: z.number().optional(),
  /** The least gain worth having, where the one measured is smaller. */
  gainToSettle: z.number().optional(),
  /** The further sealed rows, or groups, that a larger budget would have tested. */
  untestedRows: z.number().optional(),
  /** What kept the test from confirming anything, whatever the scores. */
  obstacle: z.enum(["interrupted", "budget", "failures"]).optional(),
  /** An earlier run tested this same finalist, and this is its verdict. */
  repeated: z.boolean().optional(),
  /** What the gain is a gain in, if not the plain mean. */
  metric: metricSchema.optional(),
  /** The loss that counts as no worse, where that was the question. */
  margin: z.number().optional(),
  saving: savingSchema.optional(),
});

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), setup: setupSchema }),
  z.object({
    type: z.literal("planned"),
    validationRowIds: z.array(z.string()),
    /** Set aside from the budget. */
    verdictCalls: z.number().optional(),
  }),
  z.object({ type: z.literal("rowUsed"), row: rowSchema }),
  /** The standard deviation of one call's score, from repeats of the seed. */
  z.object({ type: z.literal("noiseMeasured"), noise: z.number() }),
  z.object({ type: z.literal("underpowered"), lacks: z.enum(["rows", "budget"]), message: z.string() }),
  z.object({ type: z.literal("researched"), findings: findingsSchema }),
  z.object({
    type: z.literal("iterationStarted"),
    iteration: z.number(),
    parentId: z.string(),
    /** It tries the first of the user's own edits, and no proposal. */
    takesOffer: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("rowsShown"),
    iteration: z.number(),
    parentId: z.string(),
    rowIds: z.array(z.string()),
  }),
  z.object({
    type: z.literal("reflected"),
    iteration: z.number(),
    request: z.string(),
    reply: z.string(),
    /** What was asked for and what was read in the reply, so that a resumed run need not ask again. */
    subject: z.string().optional(),
    proposal: proposalSchema.optional(),
  }),
  z.object({ type: z.literal("refused"), iteration: z.number(), component: z.string(), reason: z.string() }),
  z.object({ type: z.literal("proposed"), iteration: z.number(), candidate: candidateSchema }),
  z.object({
    type: z.literal("evaluated"),
    iteration: z.number(),
    candidateId: z.string(),
    rowId: z.string(),
    outcome: outcomeSchema,
    use: useSchema.optional(),
  }),
  /** An evaluator call that counts against the budget and gave no outcome. */
  z.object({ type: z.literal("abandoned") }),
  z.object({ type: z.literal("admitted"), candidateId: z.string() }),
  z.object({ type: z.literal("led"), candidateId: z.string() }),
  z.object({
    type: z.literal("iterationEnded"),
    iteration: z.number(),
    result: z.enum(["kept", "rejected", "skipped"]),
    reason: z.string(),
  }),
  z.object({
    type: z.literal("testStarted"),
    pairs: z.number(),
    attempt: z.number().optional(),
    /** What ended the search. */
    stopReason: stopReasonSchema.optional(),
  }),
  z.object({
    type: z.literal("tested"),
    candidateId: z.string(),
    row: rowSchema,
    outcome: outcomeSchema,
    use: useSchema.optional(),
  }),
  z.object({ type: z.literal("looked"), look: lookSchema }),
  z.object({ type: z.literal("judged"), verdict: verdictSchema }),
  z.object({
    type: z.literal("spent"),
    role: roleSchema,
    spend: spendSchema,
    iteration: z.number().optional(),
  }),
  /** Written first, so that a kill can't hide it. `calls` is how many evaluator calls have begun. */
  z.object({ type: z.literal("sent"), ...unbilled, calls: z.number() }),
  /** The request was refused, and cost nothing. */
  z.object({ type: z.literal("released"), role: roleSchema }),
  z.object({ type: z.literal("lost"), ...unbilled }),
  /** A reply that was kept from earlier work answered a call. */
  z.object({ type: z.literal("reused"), role: roleSchema }),
  z.object({ type: z.literal("warned"), message: z.string() }),
  z.object({ type: z.literal("hinted"), hint: z.string() }),
  z.object({ type: z.literal("offered"), components: componentsSchema }),
  /** New limits, under which the search goes on even if it had ended. Those `forTest` only let a test finish. */
  z.object({ type: z.literal("limited"), limits: limitsSchema, forTest: z.boolean().optional() }),
  z.object({ type: z.literal("pausing") }),
  z.object({ type: z.literal("resumed") }),
  z.object({ type: z.literal("ended"), ending: endingSchema }),
]);

/** `at` is in milliseconds since 1970. */
export const timedEventSchema = z.object({ at: z.number(), event: eventSchema });

export type RunEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;
export type TimedEvent = z.infer<typeof timedEventSchema>;
export type Components = z.infer<typeof componentsSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Quote = z.infer<typeof quoteSchema>;
export type Doubt = z.infer<typeof doubtSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Tally = z.infer<typeof tallySchema>;
export type Metric = z.infer<typeof metricSchema>;
export type Use = z.infer<typeof useSchema>;
export type Saving = z.infer<typeof savingSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Limits = z.infer<typeof limitsSchema>;
export type Role = z.infer<typeof roleSchema>;
export type Spend = z.infer<typeof spendSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type Findings = z.infer<typeof findingsSchema>;
export type Setup = z.infer<typeof setupSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type StopReason = Ending["stopReason"];
export type Verdict = z.infer<typeof verdictSchema>;
export type Basis = Verdict["basis"];
