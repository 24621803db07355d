import { cellOf, matchingName, valueAt, type Columns } from "../datasets/columns";
import { conversationIn, isSystemTurn } from "../datasets/conversation";
import { missingColumn, problemInRow } from "../datasets/rowProblems";
import type { Message } from "../models/chatModel";
import { messageOf, Problem } from "../problem";
import { NO_ROW, type Json, type Row } from "../record/row";
import { leavesOf } from "../text/json";
import { placeholdersIn } from "./placeholders";
import { plain } from "./plain";
import { remembered } from "./remembered";
import { isWithin, RowValues } from "./rowValues";
import type { Slot, Syntax, Values } from "./syntax";

/** One text, or all the messages. */
export type Prompt = string | readonly Message[];

/** What a prompt's file says of how it is filled. */
export interface PromptFormat {
  syntax: Syntax;
  /** Values for the names that nothing else fills. */
  defaults?: Readonly<Record<string, Json>>;
  /** For a name that stands for an interpolation, that code as the file has it. */
  expressions?: ReadonlyMap<string, string>;
  /** Makes messages of the rendered text. */
  split?: (rendered: string) => Message[];
  /** Gives a value the form that the file's own tools would. */
  shaped?: (name: string, value: Json) => Json;
}

/** How a prompt and a row become the task model's messages. */
export class PromptTemplate {
  private readonly values: RowValues;
  private readonly slotsInText = remembered((text) => this.format.syntax.slotsIn(text, this.isFilled));

  constructor(
    private readonly rows: readonly Row[],
    private readonly columns: Columns,
    variables: Readonly<Record<string, string>>,
    private readonly format: PromptFormat = { syntax: plain },
  ) {
    this.values = new RowValues(rows, columns, variables, format.defaults ?? {});
  }

  readonly isFilled = (name: string): boolean => this.values.has(name);

  /** Unless a placeholder takes the row's input, a lone prompt is the system message and the input follows it. */
  messagesFor(prompt: Prompt, row: Row): Message[] {
    const values = this.valuesOf(row);
    const input = this.takesInput(prompt) ? [] : this.turnsOf(row);
    return this.assembled(prompt, input, (text) => this.format.syntax.render(text, values));
  }

  /** Those messages as they are for any row, with the template's own words where its values go. */
  unfilledMessagesFor(prompt: Prompt): Message[] {
    const { input } = this.values;
    const follows = !this.takesInput(prompt) && this.values.has(input);
    return this.assembled(prompt, follows ? [{ role: "user", content: `{{${input}}}` }] : [], (text) => text);
  }

  /** In the order in which the model reads them. */
  columnsSentBy(prompt: Prompt): string[] {
    const names = this.validSlotsIn(prompt).map(({ name }) => name);
    const sources = [...names, ...(this.takesInput(prompt) ? [] : [this.values.input])].flatMap(
      (name) => this.values.sourceOf(name) ?? [],
    );
    return [...new Set(sources.map((path) => matchingName(this.values.columnNames, path) ?? path))];
  }

  /** Throws unless every row fills every placeholder, and reaches the model in some way. */
  check(prompt: Prompt): void {
    const slots = this.validSlotsIn(prompt);
    for (const { name, written, isOptional } of slots) {
      if (this.values.showsAnswer(name))
        throw new Problem(
          "input",
          `The placeholder ${written} would show the model the answer. The expected column never fills one.`,
        );
      const expression = this.format.expressions?.get(name);
      if (expression !== undefined && !this.isFilled(name))
        throw new Problem(
          "input",
          `Nothing fills ${expression}. Give it a value in a column or a variable named ${name}.`,
          { action: "setVariable", name, written: expression },
        ).orGive(`--variable ${name}=VALUE`);
      if (!isOptional && !this.isFilled(name))
        throw new Problem(
          "input",
          `Nothing fills the placeholder ${written}: it is neither a column nor one of the task's variables.`,
          { action: "setVariable", name },
        );
    }
    const sent = this.columnsSentBy(prompt);
    for (const row of this.rows.filter((row) => row !== NO_ROW)) {
      const values = this.valuesOf(row);
      const unfilled = slots.find(({ name, isOptional }) => !isOptional && values.get(name) === undefined);
      if (unfilled)
        throw problemInRow(row, `this row has no "${unfilled.name}" to fill ${unfilled.written}.`);
      if (sent.every((path) => valueAt(row.value, path) === undefined))
        throw missingColumn(row, this.rows, this.columns.input, "input");
      const fault = this.format.syntax === plain ? undefined : this.faultOn(prompt, row);
      if (fault) throw problemInRow(row, `the prompt can't be rendered with this row: ${fault}.`);
    }
  }

  /** Why a proposal is no template that could be sent, if it is not. */
  faultOf(prompt: Prompt): string | undefined {
    const fault = this.faultOn(prompt, this.rows[0] ?? NO_ROW);
    if (fault) return `The proposal is not a valid template: ${fault}.`;
    const unfilled = this.slotsIn(prompt).find(({ name, isOptional }) => !isOptional && !this.isFilled(name));
    return unfilled && `Nothing fills the placeholder ${unfilled.written}, so leave it out.`;
  }

  /**
   * What will go unfilled or unsent.
   * @param read the columns that have another use, such as those that checks read
   */
  warningsFor(prompt: Prompt, read: readonly string[]): string[] {
    const slots = this.slotsIn(prompt);
    const listed = (all: readonly string[]): string => [...new Set(all)].join(", ");
    const writtenOf = (some: readonly Slot[]): string => listed(some.map(({ written }) => written));
    const likely = this.format.syntax === plain ? placeholdersIn(textOfPrompt(prompt), isLikeName) : [];
    const used = [...this.columnsSentBy(prompt), this.columns.expected, ...read];
    const [literal, empty, sampled, unsent] = [
      writtenOf(likely.filter(({ name }) => !this.isFilled(name))),
      writtenOf(slots.filter(({ name }) => !this.isFilled(name))),
      writtenOf(slots.filter(({ name }) => this.values.isOnlyDefault(name))),
      listed(this.values.columnNames.filter((column) => !used.some((path) => isWithin(path, column)))),
    ];
    return [
      literal && `No column or variable fills ${literal}, so the model is sent those braces.`,
      empty && `No column or variable fills ${empty}, so the template finds nothing there.`,
      sampled && `No column fills ${sampled}, so every row takes the value in the prompt's file.`,
      unsent && `No placeholder takes these columns, so the model never sees them: ${unsent}.`,
    ].filter(Boolean);
  }

  private assembled(prompt: Prompt, input: readonly Message[], render: (text: string) => string): Message[] {
    const [first, ...rest] = input;
    const role = !first ? "user" : isSystemTurn(first) ? first.role : "system";
    // Some providers refuse an empty message, which is what a comparison with no prompt would send.
    const lone = (content: string): Message[] =>
      prompt === "" && first ? [] : (this.format.split?.(content) ?? [{ role, content }]);
    const own =
      typeof prompt === "string" ? lone(render(prompt)) : prompt.map((message) => withTexts(message, render));
    // A logged conversation starts with the system prompt of its day.
    return [...own, ...(isSystemTurn(first) && own.some(isSystemTurn) ? rest : input)];
  }

  private turnsOf(row: Row): Message[] {
    const content = cellOf(row, this.values.input);
    if (content === undefined) return [];
    return conversationIn(valueAt(row.value, this.values.input))?.turns ?? [{ role: "user", content }];
  }

  private valuesOf(row: Row): Values {
    const { syntax, shaped } = this.format;
    const values = this.values.of(row, syntax !== plain);
    const get = (name: string): Json | undefined => {
      const value = values.get(name);
      return value === undefined || !shaped ? value : shaped(name, value);
    };
    return { ...values, get };
  }

  private takesInput(prompt: Prompt): boolean {
    return this.slotsIn(prompt).some(({ name }) => this.values.takesInput(name));
  }

  private slotsIn(prompt: Prompt): Slot[] {
    const texts =
      typeof prompt === "string"
        ? [prompt]
        : prompt.flatMap(({ content, parts }) =>
            parts ? leavesOf(parts).filter((leaf) => typeof leaf === "string") : content,
          );
    return texts.flatMap(this.slotsInText);
  }

  private validSlotsIn(prompt: Prompt): Slot[] {
    try {
      return this.slotsIn(prompt);
    } catch (error) {
      throw new Problem(
        "input",
        `The prompt can't be read as a ${this.format.syntax.name} template: ${causeOf(error)}. If it is none, set the task's template to "plain". An output command can run any engine.`,
        { action: "editSetting", path: ["gepa.tasks", "", "template"] },
      );
    }
  }

  private faultOn(prompt: Prompt, row: Row): string | undefined {
    try {
      this.messagesFor(prompt, row);
      return undefined;
    } catch (error) {
      return causeOf(error);
    }
  }
}

export function textOfPrompt(prompt: Prompt): string {
  return typeof prompt === "string" ? prompt : prompt.map(({ content }) => content).join("\n\n");
}

/** In its parts too, where an image's address may be a placeholder. */
function withTexts(message: Message, change: (text: string) => string): Message {
  const inParts = (_: string, value: unknown): unknown => (typeof value === "string" ? change(value) : value);
  const parts = message.parts && (JSON.parse(JSON.stringify(message.parts), inParts) as Message["parts"]);
  return { ...message, content: change(message.content), ...(parts && { parts }) };
}

function isLikeName(name: string): boolean {
  return /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name);
}

function causeOf(error: unknown): string {
  return messageOf(error).replace(/\.$/, "");
}
