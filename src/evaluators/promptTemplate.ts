import { cellOf, columnNames, isUsualName, type Columns, matchingName } from "../datasets/columns";
import { messagesSchema, type Message } from "../models/chatModel";
import { Problem, problemInFile } from "../problem";
import { NO_ROW, type Row } from "../record/row";
import { parsedJson } from "../text/json";
import { fillPlaceholders, placeholdersIn } from "../text/placeholders";

/** How a prompt and a row become the task model's messages. */
export class PromptTemplate {
  private readonly columnNames: readonly string[];
  private readonly names: ReadonlySet<string>;

  constructor(
    private readonly rows: readonly Row[],
    private readonly columns: Columns,
    private readonly variables: Readonly<Record<string, string>>,
  ) {
    this.columnNames = columnNames(rows);
    const names = [...this.columnNames, ...Object.keys(variables)].filter((name) => !this.isExpected(name));
    this.names = new Set(names.map(keyOf));
  }

  readonly isFilled = (name: string): boolean => this.names.has(keyOf(name));

  /** Unless a placeholder takes the row's input, a lone prompt is the system message and the input follows it. */
  messagesFor(prompt: string | readonly Message[], row: Row): Message[] {
    const takesInput = placeholdersIn(textOfPrompt(prompt), this.isFilled).some(({ name }) =>
      sameName(name, this.columns.input),
    );
    const input = takesInput ? [] : turnsOf(cellOf(row, this.columns.input));
    const messages: readonly Message[] =
      typeof prompt === "string" ? [{ role: input.length > 0 ? "system" : "user", content: prompt }] : prompt;
    // Filled after they are split, so that a row can't start a message.
    const filled = messages.map(({ role, content }) => ({
      role,
      content: fillPlaceholders(content, (name) => this.valueOf(name, row)),
    }));
    return [...filled, ...input];
  }

  /** Those messages as they are for any row, with placeholders where its values go. */
  unfilledMessagesFor(prompt: string | readonly Message[]): Message[] {
    const value = Object.fromEntries(this.columnsSentBy(prompt).map((name) => [name, `{{${name}}}`]));
    return this.messagesFor(prompt, { id: "", value });
  }

  /** In the order in which the model reads them. */
  columnsSentBy(prompt: string | readonly Message[]): string[] {
    const used = [
      ...placeholdersIn(textOfPrompt(prompt), this.isFilled).map(({ name }) => name),
      this.columns.input,
    ];
    return [...new Set(used.flatMap((name) => matchingName(this.columnNames, name) ?? []))];
  }

  /** Throws unless every row fills every placeholder and reaches the model in some way. */
  check(prompt: string | readonly Message[]): void {
    const placeholders = placeholdersIn(textOfPrompt(prompt), this.isFilled);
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

export function textOfPrompt(prompt: string | readonly Message[]): string {
  return typeof prompt === "string" ? prompt : prompt.map(({ content }) => content).join("\n\n");
}

/** An input that is a list of messages is a conversation so far. */
function turnsOf(input: string | undefined): Message[] {
  if (input === undefined) return [];
  const turns = input.startsWith("[") ? messagesSchema.safeParse(parsedJson(input)).data : undefined;
  return turns ?? [{ role: "user", content: input }];
}

export function missingColumn(row: Row, column: string, role: keyof Columns): Problem {
  const present = columnNames([row]).filter((name) => cellOf(row, name)?.trim());
  const likely = present.find((name) => isUsualName(role, name));
  return problemInRow(
    row,
    `this row has no "${column}" (it has ${present.join(", ") || "nothing"}). Fill it in, or name another column${likely ? `, such as ${likely},` : ""} with the task's columns.${role} or --${role}-column.`,
  );
}

export function problemInRow(row: Row, cause: string): Problem {
  return problemInFile(row.file ?? "The dataset", row.line, cause);
}

function sameName(one: string, other: string): boolean {
  return keyOf(one) === keyOf(other);
}

/** As loose as `cellOf`, or the expected column could fill a placeholder under another spelling. */
function keyOf(name: string): string {
  return name.trim().toLowerCase();
}
