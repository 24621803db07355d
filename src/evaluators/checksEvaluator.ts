import { cellOf, type Columns } from "../datasets/columns";
import type { Components, Outcome } from "../engine/events";
import type { CallContext, Evaluator } from "../engine/ports";
import { NO_ROW, type Row } from "../engine/row";
import { RequestRefused, type CallOptions, type ChatModel } from "../models/chatModel";
import { Problem } from "../problem";
import { clip } from "../text/clip";
import { complaintOf, type Check } from "./checks";
import { KEPT_CHARACTERS } from "./commandOutput";
import { missingColumn, type PromptTemplate } from "./promptTemplate";

export interface TaskRequest {
  prompt: string;
  /** A line such as `user:` starts a message. */
  hasRoleLines?: boolean;
  options?: CallOptions;
}

/** Runs the prompt on the task model, and scores the share of checks that its output passes. */
export class ChecksEvaluator implements Evaluator {
  readonly range: [number, number] = [0, 1];

  constructor(
    private readonly model: ChatModel,
    private readonly template: PromptTemplate,
    private readonly checks: readonly Check[],
    private readonly columns: Columns,
    private readonly requestOf: (components: Components) => TaskRequest = (components) => ({
      prompt: Object.values(components).join("\n\n"),
    }),
  ) {}

  /** Throws unless every row has an answer to be checked against. */
  checkRows(rows: readonly Row[]): void {
    for (const row of rows) for (const check of this.checks) this.expectedBy(check, row);
  }

  async evaluate(components: Components, row: Row, context: CallContext): Promise<Outcome> {
    const { prompt, hasRoleLines, options } = this.requestOf(components);
    const messages = this.template.messagesFor(prompt, row, hasRoleLines);
    try {
      const { text, cutOff } = await this.model.complete(messages, context, options);
      const complaints = this.checks.flatMap(
        (check) => complaintOf(check, text, this.expectedBy(check, row)) ?? [],
      );
      const feedback = [...complaints, ...(cutOff ? ["The output was cut off at its length limit."] : [])];
      return {
        status: "scored",
        score: 1 - complaints.length / this.checks.length,
        output: clip(text, KEPT_CHARACTERS),
        diagnostics: feedback.length ? { feedback: feedback.join(" ") } : {},
      };
    } catch (error) {
      if (error instanceof RequestRefused) return { status: "failed", error: error.message, diagnostics: {} };
      throw error;
    }
  }

  private expectedBy(check: Check, row: Row): string {
    const expected = check.value ?? cellOf(row, this.columns.expected);
    if (expected?.trim()) return expected;
    if (row !== NO_ROW) throw missingColumn(row, this.columns.expected, "expected");
    throw new Problem(
      "input",
      `The ${check.type} check has nothing to compare with. Give the task a dataset, or the check a value.`,
      {
        action: "editSetting",
        path: ["gepa.tasks"],
      },
    );
  }
}
