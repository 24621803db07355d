import { leaderOf } from "../record/scores";
import type { RunState } from "../record/state";
import type { RunHeader } from "../runs/header";
import { labelOf } from "../targets/target";
import { withControlsShown } from "../text/controls";
import { counted } from "../text/figures";
import { hunksBetween } from "../text/lineDiff";
import { paragraphs } from "../text/quote";
import { commitFact, figuresPart, repeatPart, rowsPart, slicesPart } from "./markdownEvidence";
import { fenced, plain } from "./markdownText";
import type { Comparison } from "./panel/comparison";
import { todayInShort, todaySentence, type Today } from "./standingText";
import { spendingLines, stopSentence, usageText } from "./summary";
import { testFaults } from "./testFaults";

/** A pull request's body holds 65,536 characters. */
const MOST_DIFF_CHARACTERS = 45_000;
const CONTEXT_LINES = 4;
const ENDED_BY_ERROR = "The run did not finish. The panel and gepa show give the error.";

/**
 * The result of a run or a comparison, fit for a pull request. It quotes no row, and no error, which might.
 * @param rows given only where the reader may see the text of rows
 */
export function markdownReport(
  header: RunHeader,
  state: RunState,
  today: Today = {},
  rows?: Comparison,
): string {
  const [[seed], finalist] = [state.candidates, leaderOf(state)];
  const changed = Object.entries(finalist?.components ?? {}).filter(
    ([name, text]) => text !== seed?.components[name],
  );
  const quotes = rows ? 0 : (finalist?.quotes?.length ?? 0);
  const hasResult =
    !today.isLive && today.standing?.status !== "stale" && state.ending?.status === "finished";
  const diffs = changed.map(([name, text]) => {
    const target = header.targets[name];
    const diff = diffOf(seed?.components[name] ?? "", text, MOST_DIFF_CHARACTERS / changed.length);
    return `### ${plain(target ? labelOf(target) : name)}\n\n${fenced(diff, "diff")}`;
  });
  const facts = [
    commitFact(header),
    header.taskModel && `Task model: ${header.taskModel}`,
    ...(header.reflectionModel ? [`Reflection model: ${header.reflectionModel}`] : []),
    ...(header.staged ? [] : [`Used ${usageText(state)}.`, ...spendingLines(state)]),
    today.standing?.status === "accepted" && "It has been accepted.",
    ...(header.comparison
      ? []
      : [state.ending && stopSentence(state.ending.stopReason), ...testFaults(state)]),
  ];
  const parts = [
    `## ${plain(header.task ?? "Prompt")}: ${plain(todayInShort(state, today))}`,
    plain(state.ending?.error === undefined ? todaySentence(state, today) : ENDED_BY_ERROR),
    ...(hasResult ? [figuresPart(state), slicesPart(state, rows !== undefined), rows && rowsPart(rows)] : []),
    // A comparison's texts are the user's own, and nothing tells which of their lines are rows.
    ...(header.comparison
      ? []
      : quotes > 0
        ? [`The diff is left out, since it holds ${counted(quotes, "row")}. A report with rows has it.`]
        : diffs),
    facts.flatMap((fact) => (fact ? `- ${plain(fact)}` : [])).join("\n"),
    repeatPart(header),
  ];
  return withControlsShown(`${paragraphs(...parts)}\n`);
}

function diffOf(before: string, after: string, most: number): string {
  const lines = before.trimEnd().split("\n");
  const hunks = hunksBetween(lines, after.trimEnd().split("\n"));
  const kept = (from: number, to: number): string[] => lines.slice(from, to).map((line) => ` ${line}`);
  const diff = hunks
    .flatMap(({ start, end, lines: added }, at) => {
      const [above, below] = [hunks[at - 1]?.end, hunks[at + 1]?.start ?? lines.length];
      const shownUpTo = above === undefined ? 0 : Math.min(above + CONTEXT_LINES, start);
      const from = Math.max(shownUpTo, start - CONTEXT_LINES);
      return [
        ...(above !== undefined && from > shownUpTo ? ["@@"] : []),
        ...kept(from, start),
        ...lines.slice(start, end).map((line) => `-${line}`),
        ...added.map((line) => `+${line}`),
        ...kept(end, Math.min(end + CONTEXT_LINES, below)),
      ];
    })
    .join("\n");
  return diff.length > most ? `${diff.slice(0, most).toWellFormed()}\n@@ The rest is left out.` : diff;
}
