import { Fragment, type ComponentChildren, type JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Details, Fields } from "../reports/details";
import { useAnswer } from "./host";
import { ReviewLink, RowEditLinks, RowLink } from "./links";
import type { Subject } from "./protocol";
import type { ViewProps } from "./selection";

/** All that is known of what is selected. */
export function SubjectPane({
  view,
  selection,
  subject,
}: ViewProps & { subject: Subject }): JSX.Element | null {
  const details = useAnswer({ about: "details", subject }, view);
  if (!details) return null;
  const candidate = view.candidates.find(({ id }) => id === selection.candidateId);
  return (
    <DetailsPane details={details} onClose={() => selection.select(undefined)}>
      {candidate && details.title === view.names[candidate.id] && (
        <span class="quiet">
          {candidate.score}, {candidate.note}
        </span>
      )}
      {details.rowId !== undefined && <RowLink rowId={details.rowId} text="Open row" />}
      {details.rowId !== undefined && candidate && (
        <RowEditLinks rowId={details.rowId} candidateId={candidate.id} />
      )}
      {candidate?.canReview && <ReviewLink candidateId={candidate.id} />}
    </DetailsPane>
  );
}

interface Props {
  details: Details;
  onClose: () => void;
  children?: ComponentChildren;
}

export function DetailsPane({ details, onClose, children }: Props): JSX.Element {
  const close = (): void => {
    // The focus would otherwise be lost with the pane.
    if (document.activeElement?.closest("aside"))
      document
        .querySelector<HTMLElement>('[role="tab"][aria-selected="true"]')
        ?.focus({ preventScroll: true });
    onClose();
  };
  useEffect(() => {
    const onKeyDown = ({ key }: KeyboardEvent): void => {
      if (key === "Escape") close();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
  return (
    <aside aria-label="Details" tabIndex={0}>
      <div class="title">
        <h2>{details.title}</h2>
        {children}
        <button class="link close" onClick={close}>
          Close
        </button>
      </div>
      <FieldList fields={details.fields} />
    </aside>
  );
}

export function FieldList({ fields }: { fields: Fields }): JSX.Element | null {
  if (fields.length === 0) return null;
  return (
    <dl>
      {fields.map(([name, text], index) => (
        <Fragment key={index}>
          <dt class="quiet">{name}</dt>
          <dd>{text}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
