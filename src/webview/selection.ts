import type { RunView } from "../reports/panel/runView";
import type { Subject } from "./protocol";

/** The one selection, as every view sees it: a candidate brings its iteration, and an iteration its candidate. */
export interface Selection {
  candidateId?: string;
  rowId?: string;
  iteration?: number;
  select: (subject: Subject | undefined) => void;
}

export interface ViewProps {
  view: RunView;
  selection: Selection;
}

export function selectionOf(
  { candidates }: RunView,
  subject: Subject | undefined,
  select: Selection["select"],
): Selection {
  if (!subject) return { select };
  if ("iteration" in subject) {
    const made = candidates.filter(({ iteration }) => iteration === subject.iteration);
    return { ...subject, select, candidateId: (made.find(({ isKept }) => isKept) ?? made[0])?.id };
  }
  return {
    ...subject,
    select,
    iteration: candidates.find(({ id }) => id === subject.candidateId)?.iteration,
  };
}
