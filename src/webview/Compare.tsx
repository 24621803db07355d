import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FieldList } from "./DetailsPane";
import { useAnswer } from "./host";
import { ReviewLink, RowEditLinks, RowLink } from "./links";
import { useNames } from "./names";
import { Picker } from "./Picker";
import type { ViewProps } from "./selection";

const ROWS_AT_ONCE = 20;

/** The selected candidate, or else the leader, beside another: at first the seed. */
export function Compare({ view, selection }: ViewProps): JSX.Element {
  const { candidates } = view;
  const nameOf = useNames();
  const [seed] = candidates;
  const [baseId, setBaseId] = useState(seed?.id ?? "");
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const chosen =
    candidates.find(({ id }) => id === selection.candidateId && id !== baseId) ??
    candidates.find(({ id, isLeader }) => isLeader && id !== baseId) ??
    candidates.findLast(({ id }) => id !== baseId);
  const ids: [string, string] = [baseId, chosen?.id ?? baseId];
  const answer = useAnswer({ about: "comparison", ids, most }, view);
  if (!chosen)
    return <p class="empty">There is only your prompt so far, and so nothing to compare it with.</p>;

  const options = candidates.map(({ id, score }) => ({ value: id, label: `${nameOf(id)} (${score})` }));
  return (
    <section aria-label="Comparison">
      {!view.isComparison && (
        <div class="controls">
          <Picker
            label="Compare"
            options={options.filter(({ value }) => value !== baseId)}
            value={chosen.id}
            onChange={(candidateId) => selection.select({ candidateId })}
          />
          <Picker label="with" options={options} value={baseId} onChange={setBaseId} />
          {chosen.canReview && <ReviewLink candidateId={chosen.id} />}
        </div>
      )}
      <p class="next">{answer?.sentence}</p>
      <ul>
        {answer?.rows.map(({ id, place, fields, sides }) => (
          <li key={id} class={id === selection.rowId ? "difference selected" : "difference"}>
            {place !== undefined && (
              <div class="title">
                <strong>{sides[1]?.isBetter ? "Fixed" : "Broken"}</strong>
                <RowLink rowId={id} text={place} />
                <RowEditLinks rowId={id} candidateId={chosen.id} />
              </div>
            )}
            <FieldList fields={fields} />
            <div class="sides">
              {sides.map(({ name, isBetter, fields: own }, side) => (
                <div key={side} class={isBetter ? "better" : undefined}>
                  <strong>{name}</strong> {isBetter ? "✓ better" : "✗ worse"}
                  <FieldList fields={own} />
                </div>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {answer && answer.total > most && (
        <button class="link" onClick={() => setMost(most + ROWS_AT_ONCE)}>
          Show more of the {answer.total}
        </button>
      )}
    </section>
  );
}
