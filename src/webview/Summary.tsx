import type { JSX } from "preact";
import type { RunView } from "../reports/runView";
import { send } from "./host";

export function Summary({ view }: { view: RunView }): JSX.Element {
  const { budget, reviewId } = view;
  return (
    <header>
      <h1>{view.title}</h1>
      <p class="quiet">{view.subtitle}</p>
      <p class={`headline ${view.failed ? "failure" : (view.outcome ?? "")}`} role="status">
        {view.headline}
      </p>
      <div class="actions">
        {reviewId !== undefined && (
          <button class="primary" onClick={() => send({ type: "review", candidateId: reviewId })}>
            Review changes
          </button>
        )}
        {view.actions.map(({ action, label }) => (
          <button key={action} class="secondary" onClick={() => send({ type: "act", action })}>
            {label}
          </button>
        ))}
      </div>
      {budget && (
        <>
          <progress value={budget.share} aria-label="Budget used" />
          <p class="budget quiet">
            <span>{budget.used}</span>
            <span>{budget.limit}</span>
          </p>
        </>
      )}
      {view.stopReason && !view.failed && <p class="quiet">{view.stopReason}</p>}
      {view.sealed && (
        <p class="quiet">
          {view.sealed.text}{" "}
          {view.sealed.canReveal && (
            <button class="link" onClick={() => send({ type: "reveal" })}>
              Reveal one…
            </button>
          )}
        </p>
      )}
      {view.steering.map((line) => (
        <p key={line} class="quiet">
          {line}
        </p>
      ))}
      {[...view.warnings, ...view.testFaults].map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
    </header>
  );
}
