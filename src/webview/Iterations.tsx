import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Findings } from "../record/events";
import type { IterationView } from "../reports/panel/iterationViews";
import { cellLook } from "./cells";
import { useAnswer } from "./host";
import { CandidateLink, ReviewLink } from "./links";
import { useNames } from "./names";
import type { ViewProps } from "./selection";

/** Each brings two buffers, and a message from VS Code holds some 250. */
const PAGE_SIZE = 50;

/** The latest first, a page at a time. It opens at the selected one. */
export function Iterations({ view, selection }: ViewProps): JSX.Element {
  const { iterationCount: count, research } = view;
  const [page, setPage] = useState(
    selection.iteration ? Math.floor((count - selection.iteration) / PAGE_SIZE) : 0,
  );
  const last = count - page * PAGE_SIZE;
  const first = Math.max(1, last - PAGE_SIZE + 1);
  const iterations = useAnswer({ about: "iterations", first, last }, view);
  const list = useRef<HTMLUListElement>(null);
  useEffect(
    () => list.current?.querySelector(".selected")?.scrollIntoView({ block: "nearest" }),
    [!iterations],
  );
  return (
    <section aria-label="Iterations">
      {count === 0 && <p class="empty">No iteration has begun. Your prompt is scored first.</p>}
      <ul ref={list}>
        {iterations?.map((one) => (
          <Iteration key={one.number} iteration={one} view={view} selection={selection} />
        ))}
      </ul>
      {count > PAGE_SIZE && (
        <div class="controls">
          <button class="secondary" disabled={page === 0} onClick={() => setPage(page - 1)}>
            Later
          </button>
          <button class="secondary" disabled={first === 1} onClick={() => setPage(page + 1)}>
            Earlier
          </button>
        </div>
      )}
      {research && <Research findings={research} />}
    </section>
  );
}

function Iteration({ iteration, view, selection }: ViewProps & { iteration: IterationView }): JSX.Element {
  const { number, result, intent, reason, usage, hasReflection, resultId, rows, sides } = iteration;
  const nameOf = useNames();
  return (
    <li class={number === selection.iteration ? "iteration selected" : "iteration"}>
      <span class="number quiet">{number}</span>
      <div>
        <div class="controls">
          <strong class="outcome">{result}</strong>
          {sides.map(({ candidateId, isChild, scores }) => (
            <span key={candidateId} class="side">
              {isChild && "→"}
              <CandidateLink id={candidateId} selection={selection} />
              {rows.map(({ id: rowId, label }, at) => {
                const { kind, level, text } = cellLook(scores[at] ?? NaN, view.heatmap.range);
                return (
                  <button
                    key={rowId}
                    class={`cell ${kind}`}
                    style={{ "--level": level }}
                    title={`${nameOf(candidateId)}: ${text}\n${label}`}
                    aria-pressed={candidateId === selection.candidateId && rowId === selection.rowId}
                    onClick={() => selection.select({ candidateId, rowId })}
                  />
                );
              })}
            </span>
          ))}
          {resultId !== undefined && resultId !== sides.at(-1)?.candidateId && (
            <span class="side">
              →<CandidateLink id={resultId} selection={selection} />
            </span>
          )}
          {resultId !== undefined && <ReviewLink candidateId={resultId} />}
          {hasReflection && (
            <button
              class="link"
              aria-label={`Reflection ${number}`}
              onClick={() => selection.select({ iteration: number })}
            >
              Reflection
            </button>
          )}
        </div>
        {intent && <p>“{intent}”</p>}
        {reason && <p>{reason}</p>}
        <p class="quiet">{usage}</p>
      </div>
    </li>
  );
}

function Research({ findings: { text, sources } }: { findings: Findings }): JSX.Element {
  return (
    <>
      <h2>Web research</h2>
      <p class="as-written">{text}</p>
      <ul>
        {sources.map(({ url, title }) => (
          <li key={url}>
            {/^https?:\/\//.test(url) ? <a href={url}>{url}</a> : url} <span class="quiet">{title}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
