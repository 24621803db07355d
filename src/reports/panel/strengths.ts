import type { Frontier } from "../../record/frontier";
import type { RunState } from "../../record/state";
import { counted } from "../../text/figures";
import type { Axis } from "./chartViews";
import type { HeatmapView, Line } from "./heatmapView";

export interface Strength {
  candidateId: string;
  text: string;
}

const EXAMPLE_LENGTH = 48;

/** What each candidate of the frontier does better than the others there, strongest first. */
export function strengthsOf(
  { leaderId, candidates }: RunState,
  frontier: Frontier,
  { rows, lines }: HeatmapView,
  axes: readonly Axis[],
): Strength[] {
  const linesById = new Map(lines.map((line) => [line.candidateId, line]));
  const rivals = [...frontier.keys()].flatMap(({ id }) => linesById.get(id) ?? []);
  const ids = rivals.map(({ candidateId }) => candidateId);
  const soleLeaders = soleLeadersOf(rivals, rows.length);
  const winners = axes
    .slice(1)
    .filter(({ isIncidental }) => !isIncidental)
    .map((axis) => ({ axis, id: soleBestOn(axis, ids) }));

  return ids.map((candidateId) => {
    const led = rows.length > 1 ? rows.filter((_, at) => soleLeaders[at] === candidateId) : [];
    const example = led[0]?.label ? `${led.length > 1 ? ", such as" : ":"} “${shortened(led[0].label)}”` : "";
    const merits = [
      candidateId === (leaderId ?? candidates[0]?.id) && "Best in the search.",
      ...winners.map(({ axis, id }) => id === candidateId && meritOn(axis)),
      led.length > 0 && `Beats the others on ${counted(led.length, "example")}${example}.`,
    ];
    return {
      candidateId,
      text:
        merits.filter(Boolean).join(" ") ||
        (ids.length > 1 ? "It may be best on examples that not all of these have run." : "It has no rival."),
    };
  });
}

/** For each row, the one whose own score there is above all that is known of the others, if one of those has run it too. */
function soleLeadersOf(lines: readonly Line[], rowCount: number): (string | undefined)[] {
  const tops = new Float32Array(rowCount).fill(-Infinity);
  const runs = new Uint32Array(rowCount);
  const leaders = new Array<string | undefined>(rowCount);
  for (const { candidateId, scores } of lines) {
    for (let column = 0; column < rowCount; column++) {
      const [score = NaN, top = 0] = [scores[column], tops[column]];
      const hasRun = !Number.isNaN(score);
      if (hasRun) runs[column] = (runs[column] ?? 0) + 1;
      if (!(score >= top)) continue;
      leaders[column] = score > top && hasRun ? candidateId : undefined;
      tops[column] = score;
    }
  }
  return leaders.map((id, column) => ((runs[column] ?? 0) > 1 ? id : undefined));
}

function meritOn({ name, lowerIsBetter }: Axis): string {
  return name === "length" ? "Shortest." : `${lowerIsBetter ? "Lowest" : "Highest"} ${name}.`;
}

function soleBestOn({ values, lowerIsBetter }: Axis, ids: readonly string[]): string | undefined {
  const [first, second] = ids
    .flatMap((id) => (values[id] === undefined ? [] : { id, merit: values[id] * (lowerIsBetter ? -1 : 1) }))
    .sort((one, other) => other.merit - one.merit);
  return first && second && first.merit > second.merit ? first.id : undefined;
}

function shortened(text: string): string {
  return text.length > EXAMPLE_LENGTH ? `${text.slice(0, EXAMPLE_LENGTH).toWellFormed().trimEnd()}…` : text;
}
