import { clamp, sum } from "../record/arithmetic";
import { headroomOf } from "../record/estimates";
import type { Candidate } from "../record/events";
import type { Row } from "../record/row";
import { advantage, scaleOf, scoreIn } from "../record/scores";
import { editsBetween, withEdits, type Edit } from "./edits";
import type { Evolution } from "./evolution";

/** A row that a child did better on at the gate. A failed evaluation has no score. */
export interface Fix {
  row: Row;
  before: number | undefined;
  after: number | undefined;
}

export interface Trimmed {
  candidate: Candidate;
  /** Its edits, each with the rows that need it. */
  witnesses: Map<Edit, Row[]>;
}

/** More than this is a rewrite, whose lines only make sense together. */
const MOST_EDITS = 8;
const MOST_TRIALS_FOR_A_ROW = 5;
const SURE = 0.75;
const LIKELY_NEEDED = 0.3;
/** The chance that a fixed row holds: with the edit that fixed it, without, and if it is only flaky or easy. */
const HOLDS = { with: 0.9, without: 0.25, flaky: 0.45, easy: 0.85 };

/**
 * A proposal often carries harmful or idle edits beside the one that helps. Harm is thin over many rows and dear
 * to find, but help is plain on the fixed rows: so halve the edits on those, and keep the ones that they need.
 * Undefined if the fixes turn out to have been luck.
 */
export async function trim(
  { search }: Evolution,
  iteration: number,
  parent: Candidate,
  child: Candidate,
  fixes: readonly Fix[],
): Promise<Trimmed | undefined> {
  const edits = editsBetween(parent.components, child.components);
  if (edits.length < 2 || edits.length > MOST_EDITS) return untrimmed(parent, child, fixes);

  const trials = new Map<string, Promise<Candidate | undefined>>();
  const make = async (some: readonly Edit[], origin: "trial" | "trim"): Promise<Candidate | undefined> => {
    const components = withEdits(parent.components, some);
    if (await search.objectionTo(iteration, components, parent)) return undefined;
    const made =
      origin === "trim" ? { parents: [parent.id, child.id], reason: child.reason } : { parents: [parent.id] };
    return search.ledger.addCandidate(iteration, { components, origin, ...made });
  };
  const holds = async (candidate: Candidate | undefined, { row, before, after }: Fix): Promise<boolean> => {
    const [trace] = candidate ? await search.score(iteration, candidate, [row]) : [];
    const score = trace && scoreIn(trace.outcome);
    return advantage(search.state, score, before) > advantage(search.state, after, before) / 2;
  };
  const trialOf = (some: readonly Edit[]): Promise<Candidate | undefined> => {
    const key = some.map((edit) => edits.indexOf(edit)).join();
    const trial = trials.get(key) ?? make(some, "trial");
    trials.set(key, trial);
    return trial;
  };

  // The better the parent already is, the more of its failures are bad luck, and the more fixes are good luck.
  const room = headroomOf(search.state, parent) / scaleOf(search.state).span;
  const earned = clamp(0.2 + 1.2 * room, 0.3, 0.8);
  const credits = await search.ledger.all(
    fixes.map((fix) => creditFor(edits, earned, async (some) => holds(await trialOf(some), fix))),
  );
  const witnesses = new Map<Edit, Row[]>();
  edits.forEach((edit, index) => {
    const shares = credits.map((credit) => credit[index] ?? 0);
    if (1 - shares.reduce((none, share) => none * (1 - share), 1) < LIKELY_NEEDED) return;
    const needing = fixes.filter(
      (_, fix) => (shares[fix] ?? 0) >= Math.min(LIKELY_NEEDED, Math.max(...shares)),
    );
    witnesses.set(
      edit,
      needing.map(({ row }) => row),
    );
  });

  if (witnesses.size === edits.length) return { candidate: child, witnesses };
  const candidate = witnesses.size > 0 ? await make([...witnesses.keys()], "trim") : undefined;
  if (candidate) return { candidate, witnesses };
  // No single edit explains the fixes. They may work only together.
  const again = await search.ledger.all(fixes.map((fix) => holds(child, fix)));
  return again.every(Boolean) ? untrimmed(parent, child, fixes) : undefined;
}

export function untrimmed(parent: Candidate, child: Candidate, fixes: readonly Fix[]): Trimmed {
  const rows = fixes.map(({ row }) => row);
  const edits = editsBetween(parent.components, child.components);
  return { candidate: child, witnesses: new Map(edits.map((edit) => [edit, rows])) };
}

/**
 * For each edit, the chance that it is what fixed one row.
 * @param earned the chance, before any trial, that one of them did, and that the row is not just flaky or easy
 */
async function creditFor(
  edits: readonly Edit[],
  earned: number,
  holdsWith: (some: Edit[]) => Promise<boolean>,
): Promise<number[]> {
  let chances = [...edits.map(() => earned / edits.length), (1 - earned) * (2 / 3), (1 - earned) / 3];
  // Ruling out the others proves nothing of an edit: the row may need several at once.
  const hasHeld = edits.map(() => false);
  for (let trial = 0; trial < MOST_TRIALS_FOR_A_ROW; trial++) {
    const credits = chances.slice(0, edits.length);
    const top = Math.max(...credits);
    const isProven = hasHeld[credits.indexOf(top)] === true;
    if ((top > SURE && isProven) || 1 - sum(credits) > SURE) break;
    // A favourite that has held is tried by its absence, which tells it from an easy row.
    const half = likelierHalf(credits);
    const inverts = top > 0.5 && isProven && trial % 2 === 1;
    const tried = edits.map((_, index) => half.has(index) !== inverts);
    const held = await holdsWith(edits.filter((_, index) => tried[index]));
    if (held) tried.forEach((has, index) => (hasHeld[index] ||= has));
    const likelihoods = [...tried.map((has) => (has ? HOLDS.with : HOLDS.without)), HOLDS.flaky, HOLDS.easy];
    const weights = likelihoods.map((chance, index) => (chances[index] ?? 0) * (held ? chance : 1 - chance));
    chances = weights.map((weight) => weight / sum(weights));
  }
  return hasHeld.map((has, index) => (has ? (chances[index] ?? 0) : 0));
}

/** Indexes that hold about half of the credit, the likeliest among them. */
function likelierHalf(credits: readonly number[]): Set<number> {
  const half = new Set<number>();
  let lead = 0;
  for (const [index, credit] of [...credits.entries()].sort((one, other) => other[1] - one[1])) {
    if (lead <= 0) half.add(index);
    lead += half.has(index) ? credit : -credit;
  }
  return half;
}
