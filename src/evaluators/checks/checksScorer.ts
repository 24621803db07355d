import { rightAnswersIn } from "../../datasets/answers";
import { checkSchema, needsAnswer, needsValue, type Check, type CheckType } from "../../datasets/checkSchema";
import { codeCheckSchema, isCodeCheck, type CodeCheck } from "../../datasets/codeCheck";
import {
  cellOf,
  checksOf,
  columnNames,
  isUnlabelled,
  matchingName,
  textOfValue,
  withoutColumn,
  type Columns,
} from "../../datasets/columns";
import { missingColumn, problemInRow, UnlabelledRows } from "../../datasets/rowProblems";
import type { CallContext } from "../../ledger/calls";
import { messageOf, Problem, problemInSetting } from "../../problem";
import type { Components } from "../../record/events";
import { NO_ROW, type Row } from "../../record/row";
import { isShortened } from "../../text/digest";
import { isRecord } from "../../text/json";
import { fillPlaceholders } from "../../requests/placeholders";
import { KEPT_CHARACTERS } from "../commandOutput";
import { CRITIC_REVISION, type Critic } from "../critic";
import { answerIn, answerText, RowFailed, type Answer, type Scored, type Scorer } from "../scorer";
import { codeGrade, outputForCode } from "./code/codeGrade";
import type { CodeRunner } from "./code/codeRunner";
import { bestOf, type Grade, type Grader, type GraderMaker } from "./grade";
import { json, jsonFields, jsonSchema, list } from "./jsonChecks";
import { number } from "./numberCheck";
import { outcomeOf, resultOf, type Result } from "./results";
import { contains, endsWith, equals, length, regex, startsWith } from "./textChecks";
import { toolCall } from "./toolCallCheck";

export interface ChecksOptions {
  /** For every row, beside those that it has itself. */
  checks: readonly Check[];
  /** The setting that lists them. */
  setting?: string[];
  columns: Columns;
  /** The unsupported assertions that the user has chosen to go without. */
  without?: readonly string[];
  critic: () => Promise<Critic>;
  /** Given only once the rows' code is approved. */
  runner?: CodeRunner;
  /** What the task model is sent, for that code to read. */
  sent?: (components: Components, row: Row) => { prompt: string; isStructured: boolean } | undefined;
  /** As in promptfoo, a row with no checks passes, and checks read a tool call as JSON. */
  isPromptfoo?: boolean;
}

const GRADERS: Record<Exclude<CheckType, "critic">, GraderMaker> = {
  equals,
  contains,
  startsWith,
  endsWith,
  regex,
  number,
  list,
  length,
  json,
  jsonSchema,
  jsonFields,
  toolCall,
};

/** See `Scorer.revisions`. */
function revisionOf({ type, ignoreCase }: Check): string[] {
  if (type === "critic") return [CRITIC_REVISION];
  return type === "json" || type === "list" || (type === "equals" && !ignoreCase) ? [] : [`${type}.2`];
}

/** Scores an output by the weighted mean of its checks. */
export class ChecksScorer implements Scorer {
  readonly range: [number, number] = [0, 1];
  /** Known once the rows are checked. */
  revisions: string[] = [];
  /** Compiling a schema is slow, and rows share theirs. */
  private readonly schemas = new Map<string, Promise<Grader>>();

  constructor(private readonly options: ChecksOptions) {}

  /** Throws unless every row has checks, and a fit value for each. */
  async checkRows(rows: readonly Row[]): Promise<void> {
    const { expected } = this.options.columns;
    const hasExpected =
      matchingName(columnNames(rows), expected) !== undefined ||
      rows.some((row) => cellOf(row, expected) !== undefined);
    const blank = this.options.checks.some(needsAnswer)
      ? rows.filter((row) => isUnlabelled(row, expected))
      : [];
    if (hasExpected && blank.length > 0 && blank.length < rows.length)
      throw new UnlabelledRows(blank, expected);
    const revisions = new Set<string>();
    const mayGoUnchecked = this.options.isPromptfoo && rows.some((row) => this.checksOn(row).length > 0);
    for (const row of rows) {
      const checks = this.checksOn(row);
      if (checks.length === 0 && !mayGoUnchecked) throw noChecks(row);
      for (const check of checks.flatMap((one) => (one.type === "code" ? one.judge : one))) {
        if ("language" in check) continue;
        if (!hasExpected && needsValue(check) && check.value === undefined)
          throw this.noValue(check, row, rows);
        await (check.type === "critic" ? this.options.critic() : this.graderOf(check, check.type, row));
        for (const revision of revisionOf(check)) revisions.add(revision);
      }
    }
    this.revisions = [...revisions];
  }

  async evaluate(components: Components, row: Row, context: CallContext, given?: Answer): Promise<Scored> {
    const answer = given ?? { text: "", cutOff: false };
    const results: Result[] = [];
    for (const check of this.checksOn(row)) {
      const grade =
        check.type === "code"
          ? this.gradeByCode(check, components, row, answer, context)
          : this.grade(check, row, answer, context);
      results.push(resultOf(check, await grade));
    }
    return outcomeOf(results);
  }

  /** It checks the saved output again, unless that was cut short or a critic would have to be paid. */
  async stillGives(row: Row, { output = "", score, objectives = {} }: Scored): Promise<boolean> {
    if (output.length > KEPT_CHARACTERS || isShortened(output)) return false;
    const results: Result[] = [];
    for (const check of this.checksOn(row)) {
      if (check.type === "critic" || check.type === "code") return false;
      const grader = await this.graderOf(check, check.type, row);
      try {
        results.push(resultOf(check, grader(this.asChecked(answerIn(output)))));
      } catch (error) {
        if (error instanceof RowFailed) return false;
        throw error;
      }
    }
    const now = outcomeOf(results);
    const pairs = Object.entries(now.objectives ?? {}).map(([name, value]) => [value, objectives[name]]);
    return [[now.score, score], ...pairs].every(([one = NaN, other = NaN]) => Math.abs(one - other) < 1e-9);
  }

  private gradeByCode(
    check: CodeCheck,
    components: Components,
    row: Row,
    answer: Answer,
    context: CallContext,
  ): Promise<Grade> {
    const { runner, sent } = this.options;
    if (!runner) throw problemInRow(row, "its code has not been approved.");
    const { prompt, isStructured = false } = sent?.(components, row) ?? {};
    const given = {
      output: outputForCode(answer, isStructured),
      prompt,
      vars: withoutColumn(row, "checks").value,
    };
    return codeGrade(check, given, runner, context.signal, (inner, text) =>
      this.grade(inner, row, { text, cutOff: false }, context),
    );
  }

  private asChecked(answer: Answer): Answer {
    return this.options.isPromptfoo ? { ...answer, text: textOfValue(outputForCode(answer, false)) } : answer;
  }

  private async grade(check: Check, row: Row, answer: Answer, context: CallContext): Promise<Grade> {
    if (check.type !== "critic") return (await this.graderOf(check, check.type, row))(this.asChecked(answer));
    const rubric = this.valueOf(check, row);
    const { score, feedback } = await (
      await this.options.critic()
    ).judge({ rubric }, row, answerText(answer), context, answer.steps);
    return { score, claim: `meet this: ${rubric}`, complaint: `Short of "${rubric}": ${feedback}` };
  }

  private async graderOf(check: Check, type: keyof typeof GRADERS, row: Row): Promise<Grader> {
    const expected = this.valueOf(check, row);
    try {
      const answers = rightAnswersIn(check, expected);
      if (answers.length === 0 && type !== "toolCall") throw new Error("it lists no right answer");
      if (check.any && type !== "toolCall" && answers.includes(""))
        throw new Error("it lists an empty answer");
      if (answers.length > 1)
        return bestOf(await Promise.all(answers.map(async (one) => GRADERS[type](check, one))), answers);
      if (type !== "jsonSchema") return await GRADERS[type](check, answers[0] ?? "");
      const key = `${String(check.inText)} ${expected}`;
      const grader = this.schemas.get(key) ?? jsonSchema(check, expected);
      this.schemas.set(key, grader);
      return await grader;
    } catch (error) {
      const cause = `the ${type} check can't use its expected value: ${messageOf(error)}.`;
      if (check.value === undefined || !this.options.checks.includes(check)) throw problemInRow(row, cause);
      const { setting = ["checks"], checks } = this.options;
      throw problemInSetting([...setting, checks.indexOf(check), "value"], cause);
    }
  }

  private checksOn(row: Row): (Check | CodeCheck)[] {
    const own = checksOf(row).flatMap((check) => {
      if (isRecord(check) && typeof check.name === "string") {
        const { name } = check;
        if (this.options.without?.includes(name)) return [];
        if (check.type === "unsupported")
          throw problemInRow(
            row,
            `the assertion "${name}" is not supported. To score without it, list it in the evaluator's withoutAssertions.`,
          ).orGive("--without-assertion");
      }
      const { data, error } = (isCodeCheck(check) ? codeCheckSchema : checkSchema).safeParse(check);
      const [issue] = error?.issues ?? [];
      if (!data)
        throw problemInRow(
          row,
          `a check is wrong, at "${issue?.path.join(".") ?? ""}": ${issue?.message ?? ""}.`,
        );
      return data;
    });
    return [...this.options.checks, ...own];
  }

  private valueOf(check: Check, row: Row): string {
    const filled = (value: unknown): unknown =>
      typeof value === "string" ? fillPlaceholders(value, (name) => cellOf(row, name)) : value;
    const own = Array.isArray(check.value) ? check.value.map(filled) : filled(check.value);
    if (own !== undefined) return typeof own === "string" ? own : JSON.stringify(own);
    if (!needsValue(check)) return "";
    const cell = cellOf(row, this.options.columns.expected);
    if (cell?.trim()) return cell;
    // An empty cell expects no call, or no item.
    if (check.type === "toolCall" || check.type === "list") return "";
    throw problemInRow(row, `this row has no "${this.options.columns.expected}". Fill it in.`);
  }

  private noValue(check: Check, row: Row, all: readonly Row[]): Problem {
    if (row !== NO_ROW) return missingColumn(row, all, this.options.columns.expected, "expected");
    return new Problem(
      "input",
      `The ${check.type} check has nothing to compare with. Give the task a dataset, or the check a value.`,
      { action: "editSetting", path: ["gepa.tasks"] },
    );
  }
}

function noChecks(row: Row): Problem {
  const cause = "Say how to score it: give the evaluator checks.";
  const problem =
    row === NO_ROW
      ? new Problem("input", cause, { action: "editSetting", path: ["gepa.evaluators"] })
      : problemInRow(row, `this row has no checks. ${cause}`);
  return problem.orGive("--scorer, --critic or --evaluator");
}
