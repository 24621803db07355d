import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { CandidateView } from "../../reports/panel/candidateViews";
import type { ViewProps } from "../selection";
import { treePlaces, type Point } from "./layout";
import { MarkKeys, Marks, type Mark } from "./Marks";

const STEP = { x: 150, y: 34 };
const MARGIN = { x: 14, y: 14 };
const WORDS: Partial<Record<CandidateView["origin"], string>> = {
  examples: "examples",
  merge: "merged",
  shortened: "shortened",
  restored: "restored",
  user: "yours",
  mix: "mix",
};

/** Who came from whom. The line that led to the leader runs down the left. */
export function Lineage({ view: { candidates, names }, selection }: ViewProps): JSX.Element {
  const { marks, descents, merges } = useMemo(() => graphOf(candidates, names), [candidates]);
  const [scroll, setScroll] = useState<Point>({ x: 0, y: 0 });
  // The box is never larger than the window.
  const isInView = ({ x, y }: Point): boolean =>
    x > scroll.x - 2 * STEP.x &&
    x < scroll.x + innerWidth + STEP.x &&
    y > scroll.y - 2 * STEP.y &&
    y < scroll.y + innerHeight;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const options = { block: "nearest", inline: "nearest" } as const;
    box.current?.querySelector('[aria-selected="true"]')?.scrollIntoView(options);
  }, [selection.candidateId]);
  return (
    <section aria-labelledby="lineage">
      <h2 id="lineage">Where each version came from</h2>
      <div
        class="lineage"
        ref={box}
        onScroll={({ currentTarget: { scrollLeft: x, scrollTop: y } }) => setScroll({ x, y })}
      >
        <svg
          width={Math.max(...marks.map(({ x }) => x)) + STEP.x}
          height={Math.max(...marks.map(({ y }) => y)) + MARGIN.y}
        >
          <path class="edge" d={descents} />
          <path class="edge second" d={merges} />
          <Marks name="Versions by descent" marks={marks} selection={selection} isInView={isInView} />
        </svg>
      </div>
      <ul class="legend quiet">
        <MarkKeys hasDropped />
        <li>
          <span class="key dashed" /> merged in
        </li>
      </ul>
    </section>
  );
}

function graphOf(
  candidates: readonly CandidateView[],
  names: ViewProps["view"]["names"],
): { marks: Mark[]; descents: string; merges: string } {
  const places = treePlaces(candidates, candidates.find(({ isLeader }) => isLeader)?.id);
  const pixelsOf = (id: string): Point => {
    const { x = 0, y = 0 } = places.get(id) ?? {};
    return { x: MARGIN.x + x * STEP.x, y: MARGIN.y + y * STEP.y };
  };
  const marks = candidates.map((candidate) => ({
    candidate,
    ...pixelsOf(candidate.id),
    label: [names[candidate.id], WORDS[candidate.origin]].filter(Boolean).join(", "),
  }));
  const edgesOf = (isMerge: boolean): string =>
    candidates
      .flatMap(({ id, from }) =>
        (isMerge ? from.slice(1) : from.slice(0, 1))
          .filter((parent) => places.has(parent))
          .map((parent) => edge(pixelsOf(parent), pixelsOf(id), isMerge)),
      )
      .join("");
  return { marks, descents: edgesOf(false), merges: edgesOf(true) };
}

/** It changes lanes between two generations, clear of their labels: a branch at once, and a merge at the end. */
function edge(from: Point, to: Point, isMerge: boolean): string {
  const turn = isMerge ? to.y - 0.4 * STEP.y : from.y + 0.4 * STEP.y;
  const bend = 5 * Math.sign(to.x - from.x);
  return `M${from.x} ${from.y}V${turn - 5}q0 5 ${bend} 5H${to.x - bend}q${bend} 0 ${bend} 5V${to.y}`;
}
