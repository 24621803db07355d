import { cellOf, matchingName } from "../../datasets/columns";
import type { Row } from "../../record/row";
import { placeholdersIn } from "../../requests/placeholders";
import { leavesOf } from "../../text/json";
import type { Task } from "../settings/readSettings";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";

/** The columns that hold a row's answer, which the program that does the task is not given. */
export function hiddenColumnsOf(
  task: Task,
  seed: Seed,
  rows: readonly Row[],
): { columns: string[]; warning?: string } {
  const { input, expected } = columnsOf(task);
  const isColumn = (name: string): boolean => rows.some((row) => cellOf(row, name) !== undefined);
  const namedIn = (texts: readonly unknown[]): string[] =>
    placeholdersIn(texts.join("\n"), isColumn).flatMap(({ name }) => (isColumn(name) ? name : []));
  const compared = task.evaluators
    .flatMap(({ settings }) => (settings.type === "checks" ? (settings.checks ?? []) : []))
    .flatMap(({ type, negate, value }) => (type === "critic" || negate ? [] : leavesOf(value)));
  const given = [input, expected, ...namedIn(Object.values(seed.texts))];
  const guessed = [...new Set(namedIn(compared))].filter((name) => matchingName(given, name) === undefined);

  const others = [task.hiddenColumns ?? guessed].flat();
  const isGuess = task.hiddenColumns === undefined && guessed.length > 0;
  return {
    columns: matchingName([input], expected) === undefined ? [expected, ...others] : others,
    warning: isGuess
      ? `A check compares the output with ${guessed.map((name) => `"${name}"`).join(" and ")}, so the program isn't given that. If it needs it, set the task's hiddenColumns to [].`
      : undefined,
  };
}
