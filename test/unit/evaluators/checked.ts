import type { Check } from "../../../src/datasets/checkSchema";
import { DEFAULT_COLUMNS } from "../../../src/datasets/columns";
import { PromptTemplate } from "../../../src/requests/promptTemplate";
import type { Message, Reply } from "../../../src/models/chatModel";
import type { Row } from "../../../src/record/row";
import { fakeContext } from "../../support/callContext";
import { checksOn } from "../../support/checks";

export const EQUALS: Check = { type: "equals" };
export const CONTAINS: Check = { type: "contains" };
export const rowOf = (value: Row["value"]): Row => ({ id: "row", value, file: "rows.csv", line: 4 });
export const ROW = rowOf({ input: "An urgent lamp", expected: "air" });

export function evaluatorOf(checks: Check[], reply: Reply | Error, row = ROW) {
  const sent: Message[] = [];
  const complete = async (messages: readonly Message[]) => {
    sent.push(...messages);
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const evaluator = checksOn({ complete }, new PromptTemplate([row], DEFAULT_COLUMNS, {}), checks);
  return { sent, evaluate: () => evaluator.evaluate({ prompt: "Sort." }, row, fakeContext()) };
}
