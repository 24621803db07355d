import type { JSX } from "preact";
import type { CandidateView } from "../reports/heatmapView";
import type { RunView } from "../reports/runView";
import { Cells, type Selection } from "./Cells";
import { send } from "./host";

export function Heatmap({ view, ...selection }: { view: RunView } & Selection): JSX.Element | null {
  if (view.candidates.length === 0) return null;
  const labels = view.rows.map(({ label }) => label);
  return (
    <section aria-labelledby="frontier">
      <h2 id="frontier">Frontier</h2>
      <div class="heatmap">
        <ul>
          {view.candidates.map((candidate) => (
            <li key={candidate.id} class={candidate.onFrontier ? "candidate on-frontier" : "candidate"}>
              <Caption candidate={candidate} />
              <Cells candidateId={candidate.id} cells={candidate.cells} labels={labels} {...selection} />
            </li>
          ))}
        </ul>
      </div>
      <ul class="legend quiet">
        <li>
          <span class="star">★</span> on the Pareto frontier
        </li>
        {Object.entries({
          "scored full": "high",
          scored: "low",
          "scored full leads": "only it leads",
          failed: "failed",
          waiting: "not scored",
        }).map(([kind, meaning]) => (
          <li key={kind}>
            <span class={`cell ${kind}`} /> {meaning}
          </li>
        ))}
      </ul>
      {view.scoreNote && <p class="quiet">{view.scoreNote}</p>}
    </section>
  );
}

function Caption({ candidate }: { candidate: CandidateView }): JSX.Element {
  const { id, score, note, reason, onFrontier, canReview } = candidate;
  return (
    <div class="caption" title={reason}>
      <span class="star" title={onFrontier ? "On the Pareto frontier" : undefined}>
        {onFrontier && "★"}
      </span>
      <strong>{id}</strong>
      <span>{score}</span>
      <span class="quiet">{note}</span>
      {canReview && <ReviewLink candidateId={id} />}
    </div>
  );
}

export function ReviewLink({ candidateId }: { candidateId: string }): JSX.Element {
  return (
    <button
      class="link"
      aria-label={`Review ${candidateId}`}
      onClick={() => send({ type: "review", candidateId })}
    >
      Review
    </button>
  );
}
