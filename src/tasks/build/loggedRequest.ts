import { conversationColumnOf, valueAt } from "../../datasets/columns";
import type { Row } from "../../record/row";
import { isRecord, parsedJson } from "../../text/json";

/** The columns of a logged request that are its parameters. A name that is common in other data, such as `seed`, is left out. */
export const LOGGED_PARAMETERS = [
  ...["tool_choice", "parallel_tool_calls", "response_format", "reasoning_effort", "temperature", "top_p"],
  ...["max_tokens", "max_completion_tokens", "max_output_tokens", "frequency_penalty", "presence_penalty"],
];

/** What a logged conversation was sent with. @param taken the columns that placeholders take */
export function parametersOfRow(row: Row, taken: readonly string[]): Record<string, unknown> | undefined {
  if (conversationColumnOf(row) === undefined) return undefined;
  const entries = LOGGED_PARAMETERS.flatMap((name): [string, unknown][] => {
    const value = (taken.includes(name) ? undefined : readCell(row, name)) ?? "";
    return value === "" ? [] : [[name, value]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Only the Responses API has turns with these types. */
export function isLoggedFromResponses(row: Row): boolean {
  const column = conversationColumnOf(row);
  const items = column === undefined ? [] : readCell(row, column);
  const isItem = (item: unknown): boolean =>
    isRecord(item) && (item.type === "function_call" || (item.type === "message" && "status" in item));
  return Array.isArray(items) && items.some(isItem);
}

/** A table holds a number or a record as text. */
function readCell(row: Row, column: string): unknown {
  const cell = valueAt(row.value, column);
  return typeof cell === "string" ? (parsedJson(cell) ?? cell) : cell;
}
