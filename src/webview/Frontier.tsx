import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Scatter } from "./charts/Scatter";
import { Heatmap } from "./heatmap/Heatmap";
import { CandidateLink, ReviewLink } from "./links";
import type { ViewProps } from "./selection";

const STRENGTHS_AT_FIRST = 4;

export function Frontier(props: ViewProps): JSX.Element {
  return (
    <div class="frontier">
      <Strengths {...props} />
      <Heatmap {...props} />
      <Scatter {...props} />
    </div>
  );
}

function Strengths({ view: { strengths, candidates }, selection }: ViewProps): JSX.Element | null {
  const [most, setMost] = useState(STRENGTHS_AT_FIRST);
  if (strengths.length === 0) return null;
  const byId = new Map(candidates.map((candidate) => [candidate.id, candidate]));
  return (
    <section class="strengths" aria-labelledby="strengths">
      <h2 id="strengths">
        <span class="star">★</span> On the frontier{" "}
        <span class="quiet">Each is best at something, so the search builds on them.</span>
      </h2>
      <ul>
        {strengths.slice(0, most).map(({ candidateId: id, text }) => (
          <li key={id} class={selection.candidateId === id ? "selected" : undefined}>
            <CandidateLink id={id} selection={selection} />
            <span>
              {text}{" "}
              <span class="quiet">
                ({byId.get(id)?.score}, {byId.get(id)?.note})
              </span>
            </span>
            {byId.get(id)?.canReview && <ReviewLink candidateId={id} />}
          </li>
        ))}
      </ul>
      {strengths.length > most && (
        <button class="link" onClick={() => setMost(Infinity)}>
          Show all {strengths.length}
        </button>
      )}
    </section>
  );
}
