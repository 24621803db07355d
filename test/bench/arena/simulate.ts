import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { distinctRows } from "../../../src/datasets/distinctRows";
import { optimize } from "../../../src/engine/optimize";
import { partsOf, type StrategyName } from "../../../src/engine/settings";
import { PromptTemplate } from "../../../src/requests/promptTemplate";
import { Ledger } from "../../../src/ledger/ledger";
import type { ChatModel } from "../../../src/models/chatModel";
import type { TimedEvent } from "../../../src/record/events";
import type { Row } from "../../../src/record/row";
import { type VerdictHistory, bestCandidate, verdictOf } from "../../../src/record/verdict";
import type { Brief } from "../../../src/reflection/brief";
import { faultOf } from "../../../src/reflection/guards/text";
import { ModelProposer } from "../../../src/reflection/proposer";
import { checksOn } from "../../support/checks";
import { normal } from "./chance";
import { reflect } from "./reflector";
import { World } from "./world";
import type { WorldSettings } from "./worlds";

export interface Contender {
  strategy?: StrategyName;
  /** The median time of a task call. A reflection takes twenty times as long. */
  latencyMs?: number;
  /** For one of several runs in the same world. */
  night?: { number: number; world: World; history: (sealed: Row[]) => VerdictHistory };
}

const CONCURRENCY = 16;
const TASK_PRICE = 0.001;

/** One run of the real engine, evaluator and proposer on a simulated world. Only the two models are made up. */
export async function simulate(
  settings: WorldSettings,
  seed: number,
  { strategy = "default", latencyMs = 0, night }: Contender = {},
  onEvent: (event: TimedEvent) => void = () => undefined,
) {
  const world = night?.world ?? new World(settings, seed);
  const parts = partsOf(strategy);
  const all = distinctRows(
    "arena",
    world.rows.map((value, at) => ({ value, line: at + 1 })),
  ).rows;
  const [sealed, searched] = [
    all.slice(0, Math.round(0.3 * all.length)),
    all.slice(Math.round(0.3 * all.length)),
  ];
  const half = Math.min(200, Math.floor(searched.length / 2));
  const [validation, training] = [searched.slice(0, half), searched.slice(half)];

  let calls = 0;
  const model = (
    role: "task" | "reflection",
    price: number,
    times: number,
    reply: (texts: string[]) => string,
  ): ChatModel => ({
    complete: async (messages, { meter }) => {
      const reservation = await meter.reserve(role, undefined);
      // With no latency a reflection still outlasts a task call, so that proposals overlap as they really would.
      if (latencyMs) await sleep(times * latencyMs * Math.exp(0.6 * normal(seed, "time", calls++)));
      else for (let turn = 0; turn < times; turn++) await new Promise(setImmediate);
      reservation.settle({ cost: price * TASK_PRICE });
      return { text: reply(messages.map(({ content }) => content)), cutOff: false };
    },
  });
  const task = model("task", 1, 1, ([prompt, input]) => world.answer(prompt, input));
  const reflection = model("reflection", settings.reflectionPrice, 20, ([request]) =>
    reflect(world, request),
  );
  const template = new PromptTemplate(all, DEFAULT_COLUMNS, {});
  const brief: Brief = {
    kind: "prompt",
    columns: DEFAULT_COLUMNS,
    sentColumns: ["input"],
    hasAnswers: true,
    components: { prompt: { placeholders: [], takesExamples: true } },
  };
  const maxCost = settings.budget * TASK_PRICE;

  const started = performance.now();
  const ledger = new Ledger({
    limits: { maxCost },
    signal: new AbortController().signal,
    now: Date.now,
    onEvent,
  });
  const { result } = optimize(ledger, {
    strategy,
    parts,
    sealed,
    seed: { prompt: world.seedPrompt },
    warnings: [],
    rows: { mode: "generalize", basis: "sealed", training, validation, mustPass: [] },
    evaluator: checksOn(task, template, [{ type: "contains" }]),
    proposer: new ModelProposer(reflection, brief, template.isFilled),
    guard: async (components, parent) => faultOf(components, parent, template.isFilled),
    concurrency: CONCURRENCY,
    randomSeed: seed + 1000 * (night?.number ?? 0),
    history: night?.history(sealed),
  });
  const { state, error } = await result;
  if (error) throw error;
  const seconds = (performance.now() - started) / 1000;
  const gain = world.trueScore(bestCandidate(state)!.components.prompt) - world.trueScore(world.seedPrompt);
  return { state, gain, seconds, verdict: verdictOf(state), spent: state.usage.knownCost / maxCost };
}
