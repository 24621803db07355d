import { answer, LEARNED_RULE, reflect } from "./parcels";
import { chunk, type ChatRequest, type Scripted } from "./scriptedModel";

const COSTS = { task: 0.01, small: 0.001, reflect: 0.001 };

/** The parcels task on "task", and on "small" at a tenth of the price. With `knowsAnyway`, only "small" needs the rule. */
export function twoModels({ knowsAnyway = false } = {}) {
  return ({ model, messages }: ChatRequest): Scripted => {
    const prompt = model === "task" && knowsAnyway ? LEARNED_RULE : messages[0].content;
    const content = model === "reflect" ? reflect(prompt) : answer(prompt, messages.at(-1)!.content);
    const usage = { prompt_tokens: 100, completion_tokens: 1, cost: COSTS[model] };
    return { chunks: [chunk({ content }, "stop"), { choices: [], usage }] };
  };
}
