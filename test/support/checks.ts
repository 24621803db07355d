import type { Check } from "../../src/datasets/checkSchema";
import { DEFAULT_COLUMNS } from "../../src/datasets/columns";
import { ChecksScorer } from "../../src/evaluators/checks/checksScorer";
import { CombinedEvaluator } from "../../src/evaluators/combinedEvaluator";
import type { PromptTemplate } from "../../src/requests/promptTemplate";
import type { ChatModel } from "../../src/models/chatModel";

export function scorerOf(checks: Check[], without?: string[]) {
  const critic = () => Promise.reject(new Error("There is no critic here."));
  return new ChecksScorer({ checks, without, critic, columns: DEFAULT_COLUMNS });
}

/** Checks on a model's output, with no task around them. */
export function checksOn(model: ChatModel, template: PromptTemplate, checks: Check[]) {
  return new CombinedEvaluator(
    [{ name: "checks", weight: 1, judgesOutput: true, scorer: scorerOf(checks) }],
    {
      answer: ({ prompt }, row, context) => model.complete(template.messagesFor(prompt, row), context),
    },
  );
}
