import type { JSX } from "preact";
import { send } from "./host";
import { useNames } from "./names";
import type { Selection } from "./selection";

export function ReviewLink({
  candidateId,
  tabIndex,
}: {
  candidateId: string;
  tabIndex?: number;
}): JSX.Element {
  const nameOf = useNames();
  const review = (event: MouseEvent): void => {
    event.stopPropagation();
    send({ type: "review", candidateId });
  };
  return (
    <button
      class="link review"
      aria-label={`Review ${nameOf(candidateId)}`}
      tabIndex={tabIndex}
      onClick={review}
    >
      Review
    </button>
  );
}

export function CandidateLink({ id, selection }: { id: string; selection: Selection }): JSX.Element {
  const nameOf = useNames();
  return (
    <button
      class="link id"
      aria-pressed={selection.candidateId === id}
      onClick={() => selection.select({ candidateId: id })}
    >
      {nameOf(id)}
    </button>
  );
}

export function RowLink({ rowId, text }: { rowId: string; text: string }): JSX.Element {
  return (
    <button class="link" onClick={() => send({ type: "openRow", rowId })}>
      {text}
    </button>
  );
}

const ROW_EDITS = [
  ["correct", "Correct answer…"],
  ["mustPass", "Must pass"],
  ["add", "Add row…"],
] as const;

/** They write to the user's dataset. */
export function RowEditLinks({ rowId, candidateId }: { rowId: string; candidateId: string }): JSX.Element {
  return (
    <>
      {ROW_EDITS.map(([action, label]) => (
        <button
          key={action}
          class="link"
          onClick={() => send({ type: "editRow", edit: { action, rowId, candidateId } })}
        >
          {label}
        </button>
      ))}
    </>
  );
}
