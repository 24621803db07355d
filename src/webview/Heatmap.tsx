import type { JSX } from "preact";
import type { CandidateView, RunView } from "../reports/runView";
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
            <li
              key={candidate.id}
              class={candidate.rowsLed === undefined ? "candidate" : "candidate on-frontier"}
            >
              <Caption candidate={candidate} rows={view.rows.length} />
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
    </section>
  );
}

function Caption({ candidate, rows }: { candidate: CandidateView; rows: number }): JSX.Element {
  const { id, score, note, rowsLed, canReview } = candidate;
  return (
    <div class="caption">
      <span class="star" title={rowsLed === undefined ? undefined : "On the Pareto frontier"}>
        {rowsLed !== undefined && "★"}
      </span>
      <strong>{id}</strong>
      <span>{score}</span>
      <span class="quiet">
        {note}
        {rowsLed !== undefined && rows > 1 && `, leads ${rowsLed} of ${rows} rows`}
      </span>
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
