import { cellOf, columnNames, type Columns } from "../datasets/columns";
import { NO_ROW, type Row } from "../engine/row";
import type { Message } from "../models/chatModel";
import { Problem, problemInFile } from "../problem";
import { ROLE_LINE } from "../targets/keptParts";
import { fillPlaceholders, placeholdersIn } from "../text/placeholders";

/** How a prompt and a row become the task model's messages. */
export class PromptTemplate {
  private readonly names: ReadonlySet<string>;

  constructor(
    private readonly rows: readonly Row[],
    private readonly columns: Columns,
    private readonly variables: Readonly<Record<string, string>>,
  ) {
    const names = [...columnNames(rows), ...Object.keys(variables)].filter((name) => !this.isExpected(name));
    this.names = new Set(names.map(keyOf));
  }

  readonly isFilled = (name: string): boolean => this.names.has(keyOf(name));

  /** Unless a placeholder takes the row's input, the prompt is the system message and the input the user message. */
  messagesFor(prompt: string, row: Row, hasRoleLines = false): Message[] {
    const filled = (text: string): string => fillPlaceholders(text, (name) => this.valueOf(name, row));
    const content = filled(prompt);
    const input = cellOf(row, this.columns.input);
    const takesInput = placeholdersIn(prompt, this.isFilled).some(({ name }) =>
      sameName(name, this.columns.input),
    );
    // Split before filling, so that a row can't start a message.
    const messages = hasRoleLines
      ? messagesIn(prompt).map((one) => ({ ...one, content: filled(one.content) }))
      : [];
    if (messages.length > 0)
      return input === undefined || takesInput ? messages : [...messages, { role: "user", content: input }];
    if (input === undefined || takesInput) return [{ role: "user", content }];
    return [
      { role: "system", content },
      { role: "user", content: input },
    ];
  }

  /** Throws unless every row fills every placeholder and reaches the model in some way. */
  check(prompt: string): void {
    const placeholders = placeholdersIn(prompt, this.isFilled);
    for (const { name, written } of placeholders) {
      if (this.isExpected(name)) {
        throw new Problem(
          "input",
          `The placeholder ${written} would show the model the answer. The expected column never fills one.`,
        );
      }
      if (!this.isFilled(name)) {
        throw new Problem(
          "input",
          `Nothing fills the placeholder ${written}: it is neither a column nor one of the task's variables.`,
          {
            action: "setVariable",
            name,
          },
        );
      }
    }
    for (const row of this.rows.filter((row) => row !== NO_ROW)) {
      const unfilled = placeholders.find(({ name }) => this.valueOf(name, row) === undefined);
      if (unfilled)
        throw problemInRow(row, `this row has no "${unfilled.name}" to fill ${unfilled.written}.`);
      const used = [this.columns.input, ...placeholders.map(({ name }) => name)];
      if (used.every((name) => cellOf(row, name) === undefined))
        throw missingColumn(row, this.columns.input, "input");
    }
  }

  private valueOf(name: string, row: Row): string | undefined {
    if (this.isExpected(name)) return undefined;
    return cellOf(row, name) ?? Object.entries(this.variables).find(([other]) => sameName(name, other))?.[1];
  }

  private isExpected(name: string): boolean {
    return sameName(name, this.columns.expected);
  }
}

function messagesIn(prompt: string): Message[] {
  const [opening = "", ...parts] = prompt.split(ROLE_LINE);
  if (parts.length === 0) return [];
  return ["system", opening, ...parts].flatMap((name, at, all) => {
    const role = (["user", "assistant"] as const).find((one) => one === name.toLowerCase()) ?? "system";
    const content = all[at + 1]?.trim();
    return at % 2 === 0 && content ? { role, content } : [];
  });
}

export function missingColumn(row: Row, column: string, role: keyof Columns): Problem {
  const present = columnNames([row]).filter((name) => cellOf(row, name)?.trim());
  return problemInRow(
    row,
    `this row has no "${column}" (it has ${present.join(", ") || "nothing"}). Fill it in, or name another column with the task's columns.${role} or --${role}-column.`,
  );
}

function problemInRow(row: Row, cause: string): Problem {
  return problemInFile(row.file ?? "The dataset", row.line, cause);
}

function sameName(one: string, other: string): boolean {
  return keyOf(one) === keyOf(other);
}

/** As loose as `cellOf`, or the expected column could fill a placeholder under another spelling. */
function keyOf(name: string): string {
  return name.trim().toLowerCase();
}
