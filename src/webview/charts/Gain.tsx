import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { GainView } from "../../reports/panel/gainView";
import { useWidth } from "../useWidth";

/** Room at each side for an end's figure. */
const MARGIN = 40;
const MIDDLE = 32;

/** The verdict's interval against zero. */
export function Gain({ view: { gain, interval, margin = 0, labels } }: { view: GainView }): JSX.Element {
  const [box, width] = useWidth();
  const [lowest, highest] = [Math.min(interval[0], -margin, 0), Math.max(interval[1], 0)];
  const slack = (highest - lowest) / 10 || 1;
  const x = scaleLinear(
    [Math.min(lowest, -slack), Math.max(highest, slack)],
    [MARGIN, Math.max(MARGIN, width - MARGIN)],
  );
  const [low, high, zero] = [x(interval[0]), x(interval[1]), x(0)];
  const name = `A gain of ${labels.gain}, and from ${labels.low} to ${labels.high} is ${labels.interval}`;
  return (
    <div class="gain" ref={box}>
      <svg width={width} height={66} role="img" aria-label={name}>
        <path class="grid" d={`M0 ${MIDDLE}H${width}`} />
        <path class="zero" d={`M${zero} ${MIDDLE - 14}v32`} />
        {margin > 0 && <path class="margin" d={`M${x(-margin)} ${MIDDLE - 14}v7m0 14v7`} />}
        <text x={zero} y={MIDDLE + 30} text-anchor="middle">
          no change
        </text>
        <path class="interval" d={`M${low} ${MIDDLE - 5}v10m0 -5H${high}m0 -5v10`} />
        <circle class="estimate" cx={x(gain)} cy={MIDDLE} r={5} />
        <text class="figure" x={x(gain)} y={MIDDLE - 18} text-anchor="middle">
          {labels.gain}
        </text>
        <text class="end" x={low - 6} y={MIDDLE + 4} text-anchor="end">
          {labels.low}
        </text>
        <text class="end" x={high + 6} y={MIDDLE + 4}>
          {labels.high}
        </text>
      </svg>
      <ul class="legend quiet">
        <li>
          <span class="key bar" /> {labels.interval}
        </li>
        {labels.margin && (
          <li>
            <span class="key margin" /> {labels.margin}
          </li>
        )}
      </ul>
    </div>
  );
}
