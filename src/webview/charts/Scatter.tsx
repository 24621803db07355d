import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Axis } from "../../reports/panel/chartViews";
import { Picker } from "../Picker";
import type { ViewProps } from "../selection";
import { undominated } from "./layout";
import { MarkKeys, Marks } from "./Marks";
import { Plot, type PlotAxis } from "./Plot";

/** Any two objectives against each other: at first, score against length. */
export function Scatter({ view: { axes, candidates }, selection }: ViewProps): JSX.Element | null {
  const [names, setNames] = useState({ y: axes[0]?.name, x: axes[1]?.name });
  const [across, up] = [names.x, names.y].map(
    (wanted) => axes.find(({ name }) => name === wanted) ?? axes[0],
  );
  if (!across || !up) return null;
  const points = candidates.flatMap((candidate) => {
    const [x, y] = [across.values[candidate.id], up.values[candidate.id]];
    return x === undefined || y === undefined ? [] : { candidate, x, y };
  });
  if (!candidates[0]?.isKept) return null;

  const options = axes.map(({ name }) => ({ value: name, label: name }));
  const signOf = ({ lowerIsBetter }: Axis): number => (lowerIsBetter ? -1 : 1);
  const edge = undominated(points, { x: signOf(across), y: signOf(up) });
  const plotted = ({ name, unit, isPercent, lowerIsBetter }: Axis, side: "x" | "y"): PlotAxis => ({
    values: points.map((point) => point[side]),
    format: isPercent ? "%" : "",
    title: `${unit ? `${name} ${unit}` : name} (${lowerIsBetter ? "lower" : "higher"} is better)`,
  });
  return (
    <section aria-labelledby="trade-off">
      <h2 id="trade-off">Trade-off</h2>
      <div class="controls">
        <Picker label="Plot" options={options} value={up.name} onChange={(y) => setNames({ ...names, y })} />
        <Picker
          label="against"
          options={options}
          value={across.name}
          onChange={(x) => setNames({ ...names, x })}
        />
      </div>
      {points.length === 0 ? (
        <p class="empty">No version has a value for both.</p>
      ) : (
        <Plot x={plotted(across, "x")} y={plotted(up, "y")}>
          {(x, y) => (
            <>
              <path
                class="trace"
                d={edge
                  .map((one, at) => (at ? `H${x(one.x)}V${y(one.y)}` : `M${x(one.x)} ${y(one.y)}`))
                  .join("")}
              />
              <Marks
                name={`Versions by ${up.name} and ${across.name}`}
                marks={points.map((one) => ({ ...one, x: x(one.x), y: y(one.y) }))}
                selection={selection}
              />
            </>
          )}
        </Plot>
      )}
      <ul class="legend quiet">
        <MarkKeys />
        <li>
          <span class="key line" /> unbeaten on these two
        </li>
      </ul>
    </section>
  );
}
