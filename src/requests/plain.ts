import { fillPlaceholders, placeholdersIn } from "./placeholders";
import type { Syntax } from "./syntax";

/** Placeholders alone, with no logic. */
export const plain: Syntax = {
  name: "plain",
  slotsIn: placeholdersIn,
  render: (text, values) =>
    fillPlaceholders(text, (name) => {
      const value = values.get(name);
      return typeof value === "string" || value === undefined ? value : JSON.stringify(value);
    }),
};
