import type { JSX } from "preact";
import type { SummaryView } from "../reports/panel/summaryView";
import { Answers } from "./Answers";
import { Gain } from "./charts/Gain";
import { send } from "./host";
import { SideTable } from "./SideTable";

export function Summary({ summary }: { summary: SummaryView }): JSX.Element {
  const { tone, gain, answers, budget, notes } = summary;
  const chart = gain && <Gain view={gain} />;
  const meter = budget && (
    <>
      <progress value={budget.share} aria-label="Budget used" />
      <p>{budget.left}</p>
    </>
  );
  return (
    <header>
      <div class="about">
        <h1>{summary.title}</h1>
        <span class="quiet">{summary.subtitle}</span>
      </div>
      <div class={`verdict ${tone}`}>
        {summary.headline && (
          <p class="result" role="status">
            <strong>{summary.headline}</strong> {summary.explanation && <span>{summary.explanation}</span>}
          </p>
        )}
        {answers ? (
          <Answers answers={answers} chart={chart} budget={meter} isOver={!summary.headline} />
        ) : (
          <>
            {chart}
            {summary.sides && <SideTable sides={summary.sides} />}
            {meter}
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
            Reveal an example kept aside…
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
      {actions.map(({ action, label, tooltip, isMain }) => (
        <button
          key={action}
          title={tooltip}
          class={isMain ? "primary" : tone === "live" ? "secondary" : "link"}
          onClick={() => send({ type: "act", action })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
