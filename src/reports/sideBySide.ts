import { lengthOf } from "../record/components";
import type { Use } from "../record/events";
import { measuredScore } from "../record/measured";
import { leaderOf } from "../record/scores";
import type { RunState, ScoredCandidate } from "../record/state";
import { meanUse } from "../record/uses";
import { dollars } from "../text/figures";
import { searchedOn } from "./goalText";
import { scaleOf, scoreText } from "./scores";

/** The two sides of a comparison, or a run's seed and finalist, figure by figure. */
export interface SideBySide {
  names: [string, string];
  lines: { name: string; figures: string[]; change: string }[];
}

/** The mean of one call of each side, on the rows where both were measured. Null is unknown. */
export type SideUses = Record<keyof Use, [number, number] | null>;

export function sideBySide(state: RunState): SideBySide | undefined {
  const { setup, verdict, look, candidates } = state;
  const [[seed], leader] = [candidates, leaderOf(state)];
  if (!seed || !leader || (leader === seed && !verdict)) return undefined;
  const searched = look ? look.scores : [seed, leader].map((one) => measuredScore(state, one));
  // The search then ran both texts on a model that the verdict's first side did not use.
  const isOtherModel = searchedOn(state) !== undefined;
  const scores = (
    name: string,
    own: readonly (number | undefined)[] | null | undefined,
  ): SideBySide["lines"] =>
    own?.every((score) => score !== undefined)
      ? [{ name, figures: own.map((score) => scoreText(score, scaleOf(setup))), change: "" }]
      : [];
  const amounts = (
    name: string,
    own: [number, number] | null,
    text: (amount: number) => string,
  ): SideBySide["lines"] => (own ? [{ name, figures: own.map(text), change: changeOf(own) }] : []);
  const whole = (amount: number): string => Math.round(amount).toLocaleString("en");
  const { cost, tokens, seconds } = usesOf(state);
  // Two prompts that ran at different times differ mostly by how busy the service was.
  const isTimed = Boolean(state.tests?.length) || setup?.comparison?.ofModels;
  const costName = "Cost of 1,000 calls";
  return {
    names: setup?.comparison?.names ?? ["before", "after"],
    lines: [
      ...scores(
        verdict?.basis === "sealed" ? "Score on the rows kept aside" : "Score on fresh runs",
        verdict?.scores,
      ),
      ...scores("Score on the search rows", isOtherModel ? null : searched),
      ...(cost
        ? amounts(costName, cost, (amount) => dollars(1000 * amount))
        : [{ name: costName, figures: ["unknown", "unknown"], change: "" }]),
      ...amounts("Tokens in a call", tokens, whole),
      ...amounts(
        "Time of a call",
        isTimed ? seconds : null,
        (amount) => `${Number(amount.toPrecision(2))} s`,
      ),
      ...amounts("Characters", [lengthOf(seed.components), lengthOf(leader.components)], whole),
    ],
  };
}

/** From the verdict's calls where there are some, since those ran side by side. */
export function usesOf(state: RunState): SideUses {
  const { tests = [], candidates, leaderId = candidates[0]?.id } = state;
  const tested = [false, true].map((isLeader) =>
    tests.flatMap(({ candidateId, use }) => ((candidateId === leaderId) === isLeader ? [use] : [])),
  );
  const [before = [], after = []] = tests.length > 0 ? tested : searchUses(candidates[0], leaderOf(state));
  const both = (measure: keyof Use): [number, number] | null => {
    const [one, other] = [meanUse(before, measure), meanUse(after, measure)];
    return one === undefined || other === undefined ? null : [one, other];
  };
  return { cost: both("cost"), tokens: both("tokens"), seconds: both("seconds") };
}

function searchUses(seed: ScoredCandidate | undefined, leader: ScoredCandidate | undefined): Use[][] {
  const pairs = [...(seed?.cells ?? [])].flatMap(([rowId, { use }]) => {
    const other = leader?.cells.get(rowId)?.use;
    return use && other ? [[use, other] as const] : [];
  });
  return [pairs.map(([one]) => one), pairs.map(([, other]) => other)];
}

function changeOf([before, after]: [number, number]): string {
  const percent = Math.round((100 * (after - before)) / before);
  if (!Number.isFinite(percent)) return "";
  return percent === 0 ? "0%" : `${percent < 0 ? "−" : "+"}${Math.abs(percent)}%`;
}

/** In columns, for a terminal. */
export function sideBySideText({ names, lines }: SideBySide): string {
  const table = [["", ...names, ""], ...lines.map(({ name, figures, change }) => [name, ...figures, change])];
  const widthOf = (column: number): number => Math.max(...table.map((cells) => cells[column]?.length ?? 0));
  return table
    .map((cells) =>
      cells
        .map((cell, column) => (column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column))))
        .join("   ")
        .trimEnd(),
    )
    .join("\n");
}
