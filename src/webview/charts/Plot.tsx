import { scaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";
import { useWidth } from "../useWidth";

export interface PlotAxis {
  /** Every value that must be in view. */
  values: readonly number[];
  /** As d3-format has it, such as `%` or `$`. */
  format?: string;
  title?: string;
}

type Scale = (value: number) => number;

interface Props {
  x: PlotAxis;
  y: PlotAxis;
  children: (x: Scale, y: Scale) => ComponentChildren;
}

const HEIGHT = 230;
const MARGIN = { left: 48, right: 22, top: 28, bottom: 40 };
const PIXELS_A_TICK = 80;
/** Keeps the name of the leftmost mark clear of the other axis's figures. */
const INSET = 14;

/** The frame of a chart: its size, its scales and its labelled grid. */
export function Plot({ x, y, children }: Props): JSX.Element {
  const [box, width] = useWidth();
  const [right, bottom] = [Math.max(MARGIN.left, width - MARGIN.right), HEIGHT - MARGIN.bottom];
  const across = ruled(x, [MARGIN.left + INSET, right], Math.max(2, width / PIXELS_A_TICK - 1));
  const up = ruled(y, [bottom, MARGIN.top], 4);
  return (
    <div class="plot" ref={box}>
      <svg width={width} height={HEIGHT}>
        <g aria-hidden="true">
          {up.ticks.map(({ at, text }) => (
            <g key={text}>
              <path class="grid" d={`M${MARGIN.left} ${at}H${right}`} />
              <text x={MARGIN.left - 10} y={at + 4} text-anchor="end">
                {text}
              </text>
            </g>
          ))}
          {across.ticks.map(({ at, text }) => (
            <text key={text} x={at} y={bottom + 20} text-anchor="middle">
              {text}
            </text>
          ))}
          <text x={(MARGIN.left + right) / 2} y={HEIGHT - 4} text-anchor="middle">
            {x.title}
          </text>
        </g>
        {width > 0 && children(across.scale, up.scale)}
      </svg>
    </div>
  );
}

function ruled(
  { values, format = "" }: PlotAxis,
  range: [number, number],
  count: number,
): { scale: Scale; ticks: { at: number; text: string }[] } {
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const slack = lowest === highest ? Math.abs(lowest) / 10 || 1 : 0;
  const scale = scaleLinear([lowest - slack, highest + slack], range).nice(count);
  const textOf = scale.tickFormat(count, format === "%" ? "%" : `${format},f`);
  return { scale, ticks: scale.ticks(count).map((value) => ({ at: scale(value), text: textOf(value) })) };
}
