import { checkSchema, needsValue, type Check, type CheckType } from "../../datasets/checkSchema";
import { cellOf, checksOf, type Columns } from "../../datasets/columns";
import type { CallContext } from "../../ledger/calls";
import { messageOf, Problem } from "../../problem";
import { sum } from "../../record/arithmetic";
import type { Components, Outcome } from "../../record/events";
import { NO_ROW, type Row } from "../../record/row";
import { isRecord } from "../../text/json";
import { fillPlaceholders } from "../../text/placeholders";
import type { Critic } from "../critic";
import { missingColumn, problemInRow } from "../../datasets/rowProblems";
import { answerText, type Answer, type Scorer } from "../scorer";
import type { Grade, Grader, GraderMaker } from "./grade";
import { json, jsonFields, jsonSchema, toolCall } from "./jsonChecks";
import { contains, endsWith, equals, length, number, regex, startsWith } from "./textChecks";

export interface ChecksOptions {
  /** For every row, beside those that it has itself. */
  checks: readonly Check[];
  columns: Columns;
  /** The unsupported assertions that the user has chosen to go without. */
  without?: readonly string[];
  critic: () => Promise<Critic>;
}

const GRADERS: Record<Exclude<CheckType, "critic">, GraderMaker> = {
  equals,
  contains,
  startsWith,
  endsWith,
  regex,
  number,
  length,
  json,
  jsonSchema,
  jsonFields,
  toolCall,
};

/** Scores an output by the weighted mean of its checks. */
export class ChecksScorer implements Scorer {
  readonly range: [number, number] = [0, 1];
  /** Compiling a schema is slow, and rows share theirs. */
  private readonly schemas = new Map<string, Promise<Grader>>();

  constructor(private readonly options: ChecksOptions) {}

  /** Throws unless every row has checks, and a fit value for each. */
  async checkRows(rows: readonly Row[]): Promise<void> {
    for (const row of rows)
      for (const check of this.checksOn(row))
        await (check.type === "critic" ? this.options.critic() : this.graderOf(check, check.type, row));
  }

  async evaluate(_: Components, row: Row, context: CallContext, given?: Answer): Promise<Outcome> {
    const answer = given ?? { text: "", cutOff: false };
    const results: Result[] = [];
    for (const check of this.checksOn(row)) {
      const { score, claim, complaint } = await this.grade(check, row, answer, context);
      results.push({
        weight: check.weight ?? 1,
        objective: check.objective,
        ...(check.negate
          ? { score: 1 - score, complaint: `Wrong: the output must not ${claim}.` }
          : { score, complaint }),
      });
    }
    const names = [...new Set(results.flatMap(({ objective }) => objective ?? []))];
    const objectives = names.map((name) => [name, meanOf(results.filter((one) => one.objective === name))]);
    const feedback = results.flatMap(({ score, complaint }) => (score < 1 ? complaint : [])).join(" ");
    return {
      status: "scored",
      score: meanOf(results),
      ...(names.length > 0 && { objectives: Object.fromEntries(objectives) as Record<string, number> }),
      diagnostics: feedback ? { feedback } : {},
    };
  }

  private async grade(check: Check, row: Row, answer: Answer, context: CallContext): Promise<Grade> {
    if (check.type !== "critic") return (await this.graderOf(check, check.type, row))(answer);
    const rubric = this.valueOf(check, row);
    const { score, feedback } = await (
      await this.options.critic()
    ).judge({ rubric }, row, answerText(answer), context);
    return { score, claim: `meet this: ${rubric}`, complaint: `Short of "${rubric}": ${feedback}` };
  }

  private async graderOf(check: Check, type: keyof typeof GRADERS, row: Row): Promise<Grader> {
    const expected = this.valueOf(check, row);
    try {
      if (type !== "jsonSchema") return await GRADERS[type](check, expected);
      const key = `${String(check.inText)} ${expected}`;
      const grader = this.schemas.get(key) ?? jsonSchema(check, expected);
      this.schemas.set(key, grader);
      return await grader;
    } catch (error) {
      const cause = `the ${type} check can't use its expected value: ${messageOf(error)}.`;
      if (check.value === undefined || !this.options.checks.includes(check)) throw problemInRow(row, cause);
      throw new Problem("input", `In the evaluator, ${cause}`, {
        action: "editSetting",
        path: ["gepa.evaluators"],
      });
    }
  }

  private checksOn(row: Row): Check[] {
    const own = checksOf(row).flatMap((check) => {
      if (isRecord(check) && check.type === "unsupported" && typeof check.name === "string") {
        const { name } = check;
        if (this.options.without?.includes(name)) return [];
        throw problemInRow(
          row,
          `the assertion "${name}" is not supported. To score without it, list it in the evaluator's withoutAssertions, or give --without-assertion.`,
        );
      }
      const { data, error } = checkSchema.safeParse(check);
      const [issue] = error?.issues ?? [];
      if (!data)
        throw problemInRow(
          row,
          `a check is wrong, at "${issue?.path.join(".") ?? ""}": ${issue?.message ?? ""}.`,
        );
      return data;
    });
    const all = [...this.options.checks, ...own];
    if (all.length > 0) return all;
    const cause =
      "Say how to score it: give the evaluator checks, or give --scorer, --critic or --evaluator.";
    throw row === NO_ROW
      ? new Problem("input", cause)
      : problemInRow(row, `this row has no checks. ${cause}`);
  }

  private valueOf(check: Check, row: Row): string {
    const filled = (value: unknown): unknown =>
      typeof value === "string" ? fillPlaceholders(value, (name) => cellOf(row, name)) : value;
    const own = Array.isArray(check.value) ? check.value.map(filled) : filled(check.value);
    if (own !== undefined) return typeof own === "string" ? own : JSON.stringify(own);
    if (!needsValue(check)) return "";
    const { expected } = this.options.columns;
    const cell = cellOf(row, expected);
    if (cell?.trim()) return cell;
    if (row !== NO_ROW) throw missingColumn(row, expected, "expected");
    throw new Problem(
      "input",
      `The ${check.type} check has nothing to compare with. Give the task a dataset, or the check a value.`,
      { action: "editSetting", path: ["gepa.tasks"] },
    );
  }
}

interface Result extends Pick<Grade, "score" | "complaint"> {
  weight: number;
  objective?: string;
}

/** Checks that all have no weight count alike. */
function meanOf(results: readonly Result[]): number {
  const weights = results.some(({ weight }) => weight > 0)
    ? results.map(({ weight }) => weight)
    : results.map(() => 1);
  return sum(results.map(({ score }, at) => score * (weights[at] ?? 0))) / sum(weights);
}
