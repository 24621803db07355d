import type { JSX } from "preact";
import { send } from "./host";
import type { Selection } from "./selection";

export function ReviewLink({
  candidateId,
  tabIndex,
}: {
  candidateId: string;
  tabIndex?: number;
}): JSX.Element {
  const review = (event: MouseEvent): void => {
    event.stopPropagation();
    send({ type: "review", candidateId });
  };
  return (
    <button class="link review" aria-label={`Review ${candidateId}`} tabIndex={tabIndex} onClick={review}>
      Review
    </button>
  );
}

export function CandidateLink({ id, selection }: { id: string; selection: Selection }): JSX.Element {
  return (
    <button
      class="link id"
      aria-pressed={selection.candidateId === id}
      onClick={() => selection.select({ candidateId: id })}
    >
      {id}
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
