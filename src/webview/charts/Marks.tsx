import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { CandidateView } from "../../reports/panel/candidateViews";
import { send } from "../host";
import { useNames } from "../names";
import type { Selection } from "../selection";

export interface Mark {
  candidate: CandidateView;
  x: number;
  y: number;
  /** Stands beside it. Without one, only the seed, the leader and the selected one are named, from above. */
  label?: string;
}

const SHAPES = {
  star: "M0 -7.5L2.1 -2.6L7.2 -2.3L3.3 1.1L4.5 6.1L0 3.4L-4.5 6.1L-3.3 1.1L-7.2 -2.3L-2.1 -2.6Z",
  kept: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
  dropped: "M-3 -3h6v6h-6z",
};

/** In a crowd, a mark that a later one all but covers is left out of the page. The keys still reach it. */
const CROWD = { marks: 150, pixels: 6 };

interface Props {
  name: string;
  marks: readonly Mark[];
  selection: Selection;
  /** On a chart that scrolls, only these and the selected one are in the page. */
  isInView?: (mark: Mark) => boolean;
}

/** Candidates on a chart, as one tab stop. The arrow keys step through them, and Enter opens the diff. */
export function Marks({ name, marks, selection, isInView = () => true }: Props): JSX.Element {
  const at = marks.findIndex(({ candidate }) => candidate.id === selection.candidateId);
  const uncovered = useMemo(() => uncoveredOf(marks), [marks]);
  const seen = marks.filter((mark, index) => index === at || (uncovered.has(mark) && isInView(mark)));
  // A crowd comes a frame after the rest of its view, so that the click which opened that is answered at once.
  const [hasPainted, setHasPainted] = useState(false);
  useEffect(() => setHasPainted(true), []);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Enter: 0 }[event.key];
    const candidate = step === undefined ? undefined : marks[Math.max(0, at + step)]?.candidate;
    if (!candidate) return;
    event.preventDefault();
    if (step === 0) review(candidate);
    else selection.select({ candidateId: candidate.id });
  };
  return (
    <g
      class="marks"
      role="listbox"
      tabindex={0}
      aria-label={name}
      aria-activedescendant={at < 0 ? undefined : `mark-${selection.candidateId ?? ""}`}
      onKeyDown={onKeyDown}
    >
      {(hasPainted || seen.length <= CROWD.marks ? seen : seen.filter((mark) => mark === marks[at])).map(
        (mark) => (
          <Dot key={mark.candidate.id} {...mark} isSelected={mark === marks[at]} select={selection.select} />
        ),
      )}
    </g>
  );
}

function uncoveredOf(marks: readonly Mark[]): Set<Mark> {
  if (marks.length <= CROWD.marks) return new Set(marks);
  const spotOf = ({ x, y }: Mark): string =>
    `${Math.round(x / CROWD.pixels)} ${Math.round(y / CROWD.pixels)}`;
  const uppermost = new Map(marks.map((mark) => [spotOf(mark), mark]));
  const standOut = marks.filter(
    ({ candidate: { origin, isLeader, onFrontier } }) => origin === "seed" || isLeader || onFrontier,
  );
  return new Set([...uppermost.values(), ...standOut]);
}

/** There may be hundreds, and a click changes two. */
function Dot(props: Mark & { isSelected: boolean; select: Selection["select"] }): JSX.Element {
  const { candidate, x, y, label, isSelected, select } = props;
  const name = useNames()(candidate.id);
  return useMemo(() => {
    const { id, score, note, origin, isKept, isLeader, onFrontier } = candidate;
    const shape = onFrontier ? "star" : isKept ? "kept" : "dropped";
    const text = label ?? ((origin === "seed" || isLeader || isSelected) && name);
    return (
      <g
        id={`mark-${id}`}
        role="option"
        aria-selected={isSelected}
        transform={`translate(${x} ${y})`}
        onClick={() => select({ candidateId: id })}
        onDblClick={() => review(candidate)}
      >
        <title>{`${name}: ${score}, ${note}${onFrontier ? ", on the frontier" : ""}`}</title>
        <circle class="ring" r={10} />
        <path class={shape} d={SHAPES[shape]} />
        {text && <text {...(label ? { x: 13, y: 4 } : { y: -13, "text-anchor": "middle" })}>{text}</text>}
      </g>
    );
  }, [candidate, x, y, isSelected]);
}

function review({ id, canReview }: CandidateView): void {
  if (canReview) send({ type: "review", candidateId: id });
}

export function MarkKeys({ hasDropped = false }: { hasDropped?: boolean }): JSX.Element {
  const meanings = { star: "on the frontier", kept: "kept", ...(hasDropped && { dropped: "dropped" }) };
  return (
    <>
      {Object.entries(meanings).map(([shape, meaning]) => (
        <li key={shape}>
          <svg class="marks" width={16} height={16} viewBox="-8 -8 16 16" aria-hidden="true">
            <path class={shape} d={SHAPES[shape as keyof typeof SHAPES]} />
          </svg>
          {meaning}
        </li>
      ))}
    </>
  );
}
