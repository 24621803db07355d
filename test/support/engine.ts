import { optimize, type OptimizeOptions } from "../../src/engine/optimize";
import type { Proposer, Revision } from "../../src/engine/ports";
import { partsOf, type Parts } from "../../src/engine/settings";
import type { Controls } from "../../src/ledger/controls";
import { Ledger, type LedgerOptions } from "../../src/ledger/ledger";
import type { Components, Outcome, RunEvent } from "../../src/record/events";
import { NO_ROW, type Row } from "../../src/record/row";
import { leaderOf } from "../../src/record/scores";

export const FAILED = { status: "failed", error: "It crashed.", diagnostics: {} } as const;

/** Rows whose input is a topic. With `knowsTopic`, a text gets one right if it has the line "know TOPIC". */
export function rowsOn(topics: string, copies: number, prefix = "row"): Row[] {
  return Array.from({ length: topics.length * copies }, (_, line) => ({
    id: `${prefix}${line}`,
    value: { input: topics[line % topics.length] },
    line,
  }));
}

export const topicOf = (row: Row): string => (row.value as { input: string }).input;

export const knowsTopic = (text: string, row: Row): number =>
  Number(text.split("\n").includes(`know ${topicOf(row)}`));

/** Adds the line for the first row that went wrong. */
export function learnOne({ parent, component, traces }: Revision): string {
  const failure = traces.find(({ outcome }) => outcome.status === "failed" || outcome.score < 1) ?? traces[0];
  return `${parent[component]}\nknow ${topicOf(failure.row)}`;
}

/** Four rules to learn, with rows to learn from, rows to compare on and rows for the verdict. */
export const GENERALIZING = {
  rows: rowsOn("abcd", 12),
  sealed: rowsOn("abcd", 5, "sealed"),
  limits: { maxCalls: 900 },
};

/** Lets other work go first, as a call that takes time would. */
export async function turns(count: number): Promise<void> {
  for (let turn = 0; turn < count; turn++) await new Promise(setImmediate);
}

/** Each evaluation of a run, in order. */
export const callsIn = (events: RunEvent[]) => events.filter((event) => event.type === "evaluated");

export interface Script extends Partial<Omit<OptimizeOptions, "parts" | "rows"> & LedgerOptions> {
  onControls?: (controls: Controls) => void;
  parts?: Partial<Parts>;
  /** Left out, the task has none. Beside sealed rows, the first half is for comparing and the rest for learning. */
  rows?: Row[];
  mustPass?: Row[];
  range?: [number, number] | null;
  score?: (text: string, row: Row, components: Components) => number | Outcome | Promise<number>;
  revise?: (revision: Revision) => string | Promise<string>;
  withExamples?: Proposer["withExamples"];
  quotesIn?: Proposer["quotesIn"];
  /** False for a run too long to keep them. */
  keepsEvents?: boolean;
  /** What one call reports that it cost. */
  costs?: { task: number; reflection: number };
}

/** Runs the engine with scripted ports. */
export async function runEngine(script: Script) {
  const {
    score = knowsTopic,
    revise = learnOne,
    strategy = "default",
    sealed = [],
    costs,
    range = [0, 1],
  } = script;
  const rows = script.rows ?? [NO_ROW];
  const half = sealed.length > 0 ? Math.floor(rows.length / 2) : undefined;
  const events: RunEvent[] = [];
  const revisions: Revision[] = [];
  const reflection = (text: string) => ({ request: "", reply: text, proposal: { text } });
  const ledger = new Ledger({
    limits: { maxCalls: 400 },
    now: () => 0,
    signal: new AbortController().signal,
    ...script,
    onEvent: (timed, state) => {
      if (script.keepsEvents ?? true) events.push(timed.event);
      script.onEvent?.(timed, state);
    },
  });
  const started = optimize(ledger, {
    seed: { prompt: "seed" },
    concurrency: 1,
    warnings: [],
    randomSeed: 1,
    guard: async () => undefined,
    ...script,
    strategy,
    sealed,
    parts: { ...partsOf(strategy), ...script.parts },
    rows: {
      mode: !script.rows ? "single-task" : sealed.length > 0 ? "generalize" : "multi-task",
      basis: sealed.length > 0 ? "sealed" : "inputs",
      training: rows.slice(half),
      validation: rows.slice(0, half),
      mustPass: script.mustPass ?? [],
    },
    evaluator: {
      range: range ?? undefined,
      evaluate: async (components, row, { meter }) => {
        const reservation = await meter.reserve("task", costs ? undefined : 0);
        const value = await score(Object.values(components).join("\n"), row, components);
        reservation.settle({ cost: costs?.task ?? 0 });
        return typeof value === "number" ? { status: "scored", score: value, diagnostics: {} } : value;
      },
    },
    proposer: {
      draft: async () => reflection("draft"),
      withExamples: script.withExamples,
      quotesIn: script.quotesIn,
      revise: async (revision, { meter }) => {
        const reservation = await meter.reserve("reflection", costs ? undefined : 0);
        if (script.keepsEvents ?? true) revisions.push(revision);
        const text = await revise(revision);
        reservation.settle({ cost: costs?.reflection ?? 0 });
        return reflection(text);
      },
    },
  });
  script.onControls?.(started.controls);
  const result = await started.result;
  const leader = leaderOf(result.state)!;
  return {
    ...result,
    events,
    revisions,
    leader,
    lines: Object.values(leader?.components ?? {})
      .join("\n")
      .split("\n"),
  };
}
