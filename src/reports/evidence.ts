import { candidateIn } from "../record/lookup";
import { advantage, scoreOf } from "../record/scores";
import type { RunState, ScoredCandidate } from "../record/state";
import { changeOf, type Change } from "../review/change";
import { hunksOf } from "../review/hunks";
import { counted } from "../text/figures";
import type { Details } from "./details";

/** What the steps that made a hunk did on the search rows. */
export interface Evidence {
  steps: string[];
  reasons: string[];
  fixed: string[];
  broken: string[];
  /** The rows on which a step and its parent were both run. None where the comparison was not fair. */
  compared: number;
  /** It was written from the very rows that it was then scored on. */
  isFitted: boolean;
  /** How many other changes came in those steps, and so share all this. */
  companions: number;
}

/** Every hunk's lens asks for the same steps, after every keystroke. */
const changesByStep = new WeakMap<ScoredCandidate, Change[]>();

/** Follows the candidate's lineage back to the steps that wrote these sentences or removed them. */
export function evidenceFor(state: RunState, candidateId: string, change: Change): Evidence {
  const byId = new Map(state.candidates.map((candidate) => [candidate.id, candidate]));
  const evidence = { steps: [] as string[], reasons: [] as string[], companions: 0, isFitted: false };
  const gains = new Map<string, number>();
  const [toAdd, toRemove] = [new Set(change.added), new Set(change.removed)];

  for (
    let step = byId.get(candidateId), parent;
    step && (parent = byId.get(step.parents[0] ?? ""));
    step = parent
  ) {
    const changes = changesOf(parent, step);
    // Each sentence is credited to the latest step that has it, and so is struck off.
    const own = changes.filter(
      ({ component, added, removed }) =>
        component === change.component &&
        [...added.filter((one) => toAdd.delete(one)), ...removed.filter((one) => toRemove.delete(one))]
          .length > 0,
    );
    if (own.length === 0) continue;
    evidence.steps.unshift(step.id);
    if (step.reason && !evidence.reasons.includes(step.reason)) evidence.reasons.unshift(step.reason);
    evidence.companions += changes.length - own.length;
    evidence.isFitted ||= wasShownComparedRows(state, step);
    // Not on other rows, which were picked for being failures and so flatter any change.
    for (const rowId of state.validationRowIds) {
      const [after, before] = [step.cells.get(rowId), parent.cells.get(rowId)];
      if (after && before)
        gains.set(rowId, (gains.get(rowId) ?? 0) + advantage(state, scoreOf(after), scoreOf(before)));
    }
  }
  // The rest of the rows are no fairer: with the failures taken out, they can only break.
  if (evidence.isFitted) gains.clear();
  const labelsWhere = (sign: number): string[] =>
    state.rows
      .filter(({ id }) => Math.sign(gains.get(id) ?? 0) === sign)
      .map(({ label }) => label || "the evaluation");
  return { ...evidence, fixed: labelsWhere(1), broken: labelsWhere(-1), compared: gains.size };
}

/** How many of the user's rows a hunk would put into their text. */
export function rowsQuotedIn(state: RunState, candidateId: string, { lines }: Change): number {
  const { quotes = [] } = candidateIn(state, candidateId) ?? {};
  return quotes.filter(({ line }) => lines.some((one) => one.startsWith(line))).length;
}

/** Nothing, where nothing was fairly measured. */
export function evidenceText({ fixed, broken, compared, companions }: Evidence): string | undefined {
  if (compared === 0) return undefined;
  const group = companions > 0 ? `, with ${counted(companions, "other change")}` : "";
  return `${fixed.length} fixed, ${broken.length} broken${group}`;
}

export function evidenceDetails(evidence: Evidence): Details {
  const { steps, reasons, fixed, broken, compared, companions, isFitted } = evidence;
  const whyNone = isFitted
    ? "It was written from the rows that it was scored on, so their scores would flatter it."
    : "No row was run both with this change and without it.";
  const group =
    companions > 0
      ? ` It came with ${counted(companions, "other change")}, and the evidence belongs to them all.`
      : "";
  const fields: Details["fields"] = [
    ["why", reasons.join("\n") || "The reflection model gave no reason."],
    [
      "evidence",
      compared === 0
        ? `${whyNone} A verdict is of the whole text.`
        : `Run with and without it on ${counted(compared, "search row")}, where any one result may be luck.${group}`,
    ],
    ["fixed", fixed.join("\n")],
    ["broken", broken.join("\n")],
  ];
  return {
    title: steps.length > 0 ? `A hunk from ${steps.join(" and ")}` : "A hunk",
    fields: fields.filter(([, text]) => text),
  };
}

function wasShownComparedRows({ iterations, validationRowIds }: RunState, step: ScoredCandidate): boolean {
  const compared = new Set(validationRowIds);
  return iterations.some(
    ({ number, rowIds }) => number <= step.iteration && rowIds.some((id) => compared.has(id)),
  );
}

function changesOf(parent: ScoredCandidate, child: ScoredCandidate): Change[] {
  const changes =
    changesByStep.get(child) ??
    Object.entries(parent.components).flatMap(([component, before]) => {
      const after = child.components[component] ?? "";
      return hunksOf(before, after).map(({ pieces }) => changeOf(component, before, after, pieces));
    });
  changesByStep.set(child, changes);
  return changes;
}
