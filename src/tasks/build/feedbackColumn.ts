import { checksOf, columnNames, matchingName } from "../../datasets/columns";
import { Problem, problemInSetting } from "../../problem";
import type { Row } from "../../record/row";
import { placeholdersIn } from "../../requests/placeholders";
import type { Task } from "../settings/readSettings";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";

const USUAL_NAME = "feedback";

/** The column of people's own reasons, which only reflection is shown. Throws if the task would send it elsewhere. */
export function feedbackColumnOf(task: Task, seed: Seed, rows: readonly Row[]): string | undefined {
  const [names, named] = [columnNames(rows), task.columns?.feedback];
  const path = ["gepa.tasks", task.name ?? "", "columns", "feedback"];
  if (named === "none") return undefined;
  const column = matchingName(names, named ?? USUAL_NAME);
  if (named !== undefined && column === undefined)
    throw problemInSetting(path, `the rows have no column "${named}". They have ${names.join(", ")}.`);
  const areAllPrograms = task.evaluators.every(
    ({ settings: { type } }) => type !== "checks" && type !== "critic",
  );
  if (column === undefined || (areAllPrograms && named === undefined)) return undefined;

  const { input, expected } = columnsOf(task);
  const isIt = (name: string): boolean => matchingName([name], column) !== undefined;
  const texts = [
    ...Object.values(seed.texts),
    JSON.stringify([task.messages, task.evaluators, rows.map(checksOf)]),
  ];
  const placeholder = placeholdersIn(texts.join("\n"), isIt).find(({ name }) => isIt(name));
  // Customers' feedback is often the very text that a prompt works on.
  if (!isIt(input) && !isIt(expected) && !placeholder) return column;
  if (named === undefined) return undefined;
  throw new Problem(
    "input",
    `The column "${column}" holds people's reasons, which only reflection is shown, and the task also uses it as ${placeholder?.written ?? "its input or answer"}. If it is ordinary data, set the task's columns.feedback to "none".`,
    { action: "editSetting", path },
  );
}
