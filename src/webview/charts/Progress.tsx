import type { JSX } from "preact";
import type { ViewProps } from "../selection";
import { MarkKeys, Marks } from "./Marks";
import { Plot } from "./Plot";

/** Score against spend, over the band in which the seed itself would land. */
export function Progress({ view, selection }: ViewProps): JSX.Element {
  const { unit, total, spentAt, leads, band } = view.progress;
  const points = view.candidates.flatMap((candidate) => {
    const [spent, score] = [spentAt[candidate.id], view.axes[0]?.values[candidate.id]];
    return spent === undefined || score === undefined ? [] : { candidate, spent, score };
  });
  const [first, ...steps] = leads;
  if (!first) return <p class="empty">There is nothing to draw until your prompt has a score.</p>;
  const hasBand = band !== undefined && band[1] > band[0];
  return (
    <section aria-labelledby="progress">
      <h2 id="progress">Score against spend</h2>
      <Plot
        x={{ values: [0, total], title: unit, format: unit === "dollars" ? "$" : "" }}
        y={{
          values: [...points.map(({ score }) => score), ...(band ?? [])],
          format: view.isPercent ? "%" : "",
        }}
      >
        {(x, y) => (
          <>
            {hasBand && (
              <rect
                class="band"
                x={x(0)}
                width={x(total) - x(0)}
                y={y(band[1])}
                height={y(band[0]) - y(band[1])}
              />
            )}
            <path
              class="trace"
              d={`M${x(first.spent)} ${y(first.score)}${steps.map(({ spent, score }) => `H${x(spent)}V${y(score)}`).join("")}H${x(total)}`}
            />
            <Marks
              name="Versions by score and spend"
              marks={points.map(({ candidate, spent, score }) => ({ candidate, x: x(spent), y: y(score) }))}
              selection={selection}
            />
          </>
        )}
      </Plot>
      <ul class="legend quiet">
        <MarkKeys />
        <li>
          <span class="key line" /> the leader
        </li>
        <li>
          {hasBand && <span class="key band" />}
          {hasBand
            ? "where your prompt would score again"
            : band
              ? "your prompt's repeats all agreed"
              : "noise not measured"}
        </li>
      </ul>
      <p class="quiet">
        These are the search's own scores, which flatter. Only the verdict says what was gained.
      </p>
      {view.spending.length > 0 && <h2>Tokens and cost</h2>}
      {view.spending.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </section>
  );
}
