import type { JSX } from "preact";
import type { SummaryView } from "../reports/panel/summaryView";
import { Gain } from "./charts/Gain";
import { send } from "./host";
import { SideTable } from "./SideTable";

export function Summary({ summary }: { summary: SummaryView }): JSX.Element {
  const { tone, gain, facts, budget, notes } = summary;
  return (
    <header>
      <div class="about">
        <h1>{summary.title}</h1>
        <span class="quiet">{summary.subtitle}</span>
      </div>
      <div class={`verdict ${tone}`}>
        <p class="result" role="status">
          <strong>{summary.headline}</strong> {summary.explanation && <span>{summary.explanation}</span>}
        </p>
        {(gain ?? facts.length > 0) && (
          <div class="evidence">
            {gain && <Gain view={gain} />}
            <ul class="facts">
              {facts.map(({ figure, name }) => (
                <li key={name}>
                  <strong>{figure}</strong> <span class="quiet">{name}</span>
                </li>
              ))}
            </ul>
          </div>
        )}
        {summary.sides && <SideTable sides={summary.sides} />}
        {budget && (
          <>
            <progress value={budget.share} aria-label="Budget used" />
            <p>{budget.left}</p>
            <p class="quiet">Used: {budget.used}</p>
          </>
        )}
        {summary.next && <p class="next">{summary.next}</p>}
        <Buttons summary={summary} />
      </div>
      {summary.warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      <p class="notes quiet">
        {notes.map((note, index) => (
          <span key={index}>{note} </span>
        ))}
        {summary.canReveal && (
          <button class="link" onClick={() => send({ type: "reveal" })}>
            Reveal one…
          </button>
        )}
      </p>
    </header>
  );
}

/** One of them at most stands out: Resume while there is no verdict, and else Review changes where it is advised. */
function Buttons({ summary: { review, actions, tone } }: { summary: SummaryView }): JSX.Element | null {
  if (!review && actions.length === 0) return null;
  const isUnfinished = actions.some(({ isMain }) => isMain);
  return (
    <div class="actions">
      {review && (
        <button
          class={review.isAdvised && !isUnfinished ? "primary" : "secondary"}
          onClick={() => send({ type: "review", candidateId: review.candidateId })}
        >
          Review changes
        </button>
      )}
      {actions.map(({ action, label, isMain }) => (
        <button
          key={action}
          class={isMain ? "primary" : tone === "live" ? "secondary" : "link"}
          onClick={() => send({ type: "act", action })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
