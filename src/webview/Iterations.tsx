import type { JSX } from "preact";
import type { IterationView } from "../reports/runView";
import { Cells, type Selection } from "./Cells";
import { ReviewLink } from "./Heatmap";

export function Iterations({
  iterations,
  ...selection
}: { iterations: readonly IterationView[] } & Selection): JSX.Element | null {
  if (iterations.length === 0) return null;
  return (
    <section aria-labelledby="iterations">
      <h2 id="iterations">Iterations</h2>
      <ul>
        {iterations.toReversed().map(({ number, result, reason, sides, hasReflection, usage }) => (
          <li key={number} class="iteration">
            <span class="number quiet">{number}</span>
            <div class="line">
              <strong class="result">{result}</strong>
              {sides.map(({ id, isChild, cells }) => (
                <span key={id} class="side">
                  {isChild ? `→ ${id}` : id}
                  <Cells candidateId={id} cells={cells} {...selection} />
                </span>
              ))}
              {sides.map(({ id, isChild }) => isChild && <ReviewLink key={id} candidateId={id} />)}
              {hasReflection && (
                <button
                  class="link"
                  aria-label={`Reflection ${number}`}
                  onClick={() => selection.onSelect({ iteration: number })}
                >
                  Reflection
                </button>
              )}
              {reason && <span class="reason quiet">{reason}</span>}
              <span class="reason quiet">{usage}</span>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
