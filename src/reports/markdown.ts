import { leaderOf } from "../record/scores";
import type { RunState } from "../record/state";
import type { RunHeader } from "../runs/header";
import { labelOf } from "../targets/target";
import { withControlsShown } from "../text/controls";
import { hunksBetween } from "../text/lineDiff";
import { todayInShort, todaySentence, type Today } from "./standingText";
import { spendingLines, stopSentence, usageText } from "./summary";
import { testFaults } from "./testFaults";

/** A pull request's body holds 65,536 characters. */
const MOST_DIFF_CHARACTERS = 50_000;
const CONTEXT_LINES = 4;
const ENDED_BY_ERROR = "The run did not finish. The panel and gepa show give the error.";

/** A run's result, fit for a pull request. It quotes no row beyond those in the diff, and no error, which might. */
export function markdownReport(header: RunHeader, state: RunState, today: Today = {}): string {
  const [[seed], finalist] = [state.candidates, leaderOf(state)];
  const changed = Object.entries(finalist?.components ?? {}).filter(
    ([name, text]) => text !== seed?.components[name],
  );
  const diffs = changed.map(([name, text]) => {
    const target = header.targets[name];
    const diff = diffOf(seed?.components[name] ?? "", text, MOST_DIFF_CHARACTERS / changed.length);
    return `### ${plain(target ? labelOf(target) : name)}\n\n${fenced(diff)}`;
  });
  const facts = [
    header.taskModel && `Task model: ${header.taskModel}`,
    ...(header.reflectionModel ? [`Reflection model: ${header.reflectionModel}`] : []),
    ...(header.staged ? [] : [`Used ${usageText(state)}.`, ...spendingLines(state)]),
    today.standing?.status === "accepted" && "It has been accepted.",
    state.ending && stopSentence(state.ending.stopReason),
    ...testFaults(state),
  ];
  const parts = [
    `## ${plain(header.task ?? "Prompt")}: ${plain(todayInShort(state, today))}`,
    plain(state.ending?.error === undefined ? todaySentence(state, today) : ENDED_BY_ERROR),
    ...diffs,
    facts.flatMap((fact) => (fact ? `- ${plain(fact)}` : [])).join("\n"),
  ];
  return withControlsShown(`${parts.join("\n\n")}\n`);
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

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}diff\n${text}\n${fence}`;
}

/** On one line, with no markup. A joiner after @ and # keeps GitHub from calling people and issues. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|~&$!]|:(?=\/\/)/g, "\\$&")
    .replace(/[@#]/g, "$&\u2060");
}
