import type { Evaluation } from "../record/evaluation";
import { evaluationSentence, isFlaky, objectivesOf, overallScoreOf } from "./evaluationText";
import { jsonUsage } from "./result";

/** What `gepa evaluate --json` prints. It is a released interface. */
export function evaluationJson(evaluation: Evaluation): object {
  const { rows, noise = null, state, cutShort, error, sealedRows, warnings } = evaluation;
  return {
    status: cutShort ? "stopped" : "finished",
    error: error?.message,
    score: overallScoreOf(evaluation) ?? null,
    metric: evaluation.metric,
    objectives: objectivesOf(rows),
    noise,
    sealedRows,
    sentence: evaluationSentence(evaluation),
    failedRows: rows.filter(({ score }) => score === undefined).length,
    rows: rows.map((result) => {
      const { row, score = null, outcomes } = result;
      return { file: row.file, line: row.line, row: row.value, score, flaky: isFlaky(result), outcomes };
    }),
    usage: jsonUsage(state),
    warnings,
  };
}
