import type { Frontier } from "../../engine/frontier";
import type { RunState } from "../../engine/state";
import { counted } from "../figures";
import type { Axis } from "./chartViews";
import type { HeatmapView } from "./heatmapView";

export interface Strength {
  candidateId: string;
  text: string;
}

const EXAMPLE_LENGTH = 48;

/** What each candidate of the frontier does better than the others there, strongest first. */
export function strengthsOf(
  { leaderId, candidates }: RunState,
  frontier: Frontier,
  { rows, lines, range }: HeatmapView,
  axes: readonly Axis[],
): Strength[] {
  const scoresById = new Map(lines.map(({ candidateId, scores }) => [candidateId, scores]));
  const ids = [...frontier.keys()].map(({ id }) => id).filter((id) => scoresById.has(id));
  // Being the only one to have run a row, and getting it wrong, is no lead.
  const tops = new Float32Array(rows.length).fill(range[0]);
  const soleLeaders = new Array<string | undefined>(rows.length);
  for (const id of ids) {
    const scores = scoresById.get(id) ?? [];
    for (let column = 0; column < scores.length; column++) {
      const score = scores[column] ?? NaN;
      if (!(score >= (tops[column] ?? 0))) continue;
      soleLeaders[column] = score > (tops[column] ?? 0) ? id : undefined;
      tops[column] = score;
    }
  }
  const winners = axes.slice(1).map((axis) => ({ axis, id: soleBestOn(axis, ids) }));

  return ids.map((candidateId) => {
    const led =
      ids.length > 1 && rows.length > 1 ? rows.filter((_, at) => soleLeaders[at] === candidateId) : [];
    const example = led[0]?.label ? `${led.length > 1 ? ", such as" : ":"} “${shortened(led[0].label)}”` : "";
    const merits = [
      candidateId === (leaderId ?? candidates[0]?.id) && "Best overall.",
      ...winners.map(
        ({ axis, id }) => id === candidateId && `${axis.lowerIsBetter ? "Lowest" : "Highest"} ${axis.name}.`,
      ),
      led.length > 0 && `Beats the others on ${counted(led.length, "row")}${example}.`,
    ];
    return {
      candidateId,
      text: merits.filter(Boolean).join(" ") || "No better than the others on any row so far.",
    };
  });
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
