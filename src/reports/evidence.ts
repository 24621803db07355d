import { candidateIn } from "../record/lookup";
import { advantage, scoreOf } from "../record/scores";
import type { RunState, ScoredCandidate } from "../record/state";
import { changeOf, type Change } from "../review/change";
import { counted } from "../text/figures";
import { hunksBetween } from "../text/lineDiff";
import type { Details } from "./details";

/** What the steps that made a hunk did on the search rows. */
export interface Evidence {
  steps: string[];
  reasons: string[];
  fixed: string[];
  broken: string[];
  /** The rows on which a step and its parent were both run. */
  compared: number;
  /** How many other changes came in those steps, and so share all this. */
  companions: number;
}

/** Follows the candidate's lineage back to the steps that wrote these lines or removed them. */
export function evidenceFor(state: RunState, candidateId: string, change: Change): Evidence {
  const byId = new Map(state.candidates.map((candidate) => [candidate.id, candidate]));
  const evidence: Evidence = { steps: [], reasons: [], fixed: [], broken: [], compared: 0, companions: 0 };
  const gains = new Map<string, number>();
  const withText = (lines: readonly string[]): string[] => lines.filter((line) => line.trim() !== "");
  const [toAdd, toRemove] = [new Set(withText(change.added)), new Set(withText(change.removed))];

  for (
    let step = byId.get(candidateId), parent;
    step && (parent = byId.get(step.parents[0] ?? ""));
    step = parent
  ) {
    const changes = changesOf(parent, step);
    // Each line is credited to the latest step that has it, and so is struck off.
    const own = changes.filter(
      ({ component, added, removed }) =>
        component === change.component &&
        [...added.filter((line) => toAdd.delete(line)), ...removed.filter((line) => toRemove.delete(line))]
          .length > 0,
    );
    if (own.length === 0) continue;
    evidence.steps.unshift(step.id);
    if (step.reason && !evidence.reasons.includes(step.reason)) evidence.reasons.unshift(step.reason);
    evidence.companions += changes.length - own.length;
    // Not on other rows, which were picked for being failures and so flatter any change.
    for (const rowId of state.validationRowIds) {
      const [after, before] = [step.cells.get(rowId), parent.cells.get(rowId)];
      if (after && before)
        gains.set(rowId, (gains.get(rowId) ?? 0) + advantage(state, scoreOf(after), scoreOf(before)));
    }
  }
  const labelsWhere = (sign: number): string[] =>
    state.rows
      .filter(({ id }) => Math.sign(gains.get(id) ?? 0) === sign)
      .map(({ label }) => label || "the evaluation");
  return { ...evidence, fixed: labelsWhere(1), broken: labelsWhere(-1), compared: gains.size };
}

/** How many of the user's rows a hunk would put into their text. */
export function rowsQuotedIn(state: RunState, candidateId: string, { added }: Change): number {
  const { quotes = [] } = candidateIn(state, candidateId) ?? {};
  return quotes.filter(({ line }) => added.some((one) => one.startsWith(line))).length;
}

export function evidenceText({ fixed, broken, compared, companions }: Evidence): string {
  if (compared === 0) return "No evidence";
  const group = companions > 0 ? `, with ${counted(companions, "other change")}` : "";
  return `${fixed.length} fixed, ${broken.length} broken${group}`;
}

export function evidenceDetails(evidence: Evidence): Details {
  const { steps, reasons, fixed, broken, compared, companions } = evidence;
  const group =
    companions > 0
      ? ` It came with ${counted(companions, "other change")}, and the evidence belongs to them all.`
      : "";
  const fields: Details["fields"] = [
    ["why", reasons.join("\n") || "The reflection model gave no reason."],
    [
      "evidence",
      compared === 0
        ? "None: no row was run both with this change and without it."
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

function changesOf(parent: ScoredCandidate, child: ScoredCandidate): Change[] {
  return Object.entries(parent.components).flatMap(([component, text]) => {
    const base = text.split("\n");
    return hunksBetween(base, (child.components[component] ?? "").split("\n")).map((hunk) =>
      changeOf(component, base, hunk),
    );
  });
}
