import type { Candidate, EventOf, StopReason } from "./events";
import { drawParent, frontierOf } from "./frontier";
import { minibatches } from "./minibatches";
import { callsForKeptProposal, type Plan } from "./plan";
import type { Proposer, Trace } from "./ports";
import type { Random } from "./random";
import { beats, bestCandidate, isPerfect, standingOfScores, type Standing } from "./ranking";
import type { Row } from "./row";
import type { Search } from "./search";
import { reasonToStop } from "./stops";

export interface StrategyOptions {
  search: Search;
  proposer: Proposer;
  random: Random;
  plan: Plan;
  training: readonly Row[];
}

/** GEPA as its paper describes it: draw a parent, reflect on a minibatch, gate the child, then validate it. */
export async function referenceStrategy(options: StrategyOptions): Promise<StopReason> {
  const { search, plan, random, training } = options;
  const batches = minibatches(training, plan.minibatchSize, random);
  const turns = new Map<string, number>();
  let refusals: string[] = [];

  for (let iteration = 1; ; iteration++) {
    const stop = reasonToStop(search, refusals.length, callsForKeptProposal(plan));
    if (stop) return stop;

    // The frontier is empty only while a drafted seed has failed on every row.
    const parent = drawParent(frontierOf(search.state), random) ?? bestCandidate(search.state);
    if (!parent) throw new Error("A strategy needs a seed.");
    const rows = batches.next().value;
    search.emit({
      type: "iterationStarted",
      iteration,
      parentId: parent.id,
      rowIds: rows.map((row) => row.id),
    });

    const component = nextComponent(parent, turns);
    const { refused, ...end } = await iterate(options, {
      iteration,
      parent,
      component,
      rows,
      lastRefusal: refusals.at(-1),
    });
    if (refused) refusals.push(end.reason);
    else if (end.result !== "skipped") refusals = [];
    search.emit({ type: "iterationEnded", iteration, ...end });
  }
}

interface Attempt {
  iteration: number;
  parent: Candidate;
  component: string;
  rows: readonly Row[];
  lastRefusal: string | undefined;
}

type AttemptEnd = Pick<EventOf<"iterationEnded">, "result" | "reason"> & { refused?: true };

async function iterate({ search, proposer, plan }: StrategyOptions, attempt: Attempt): Promise<AttemptEnd> {
  const { iteration, parent, component, rows, lastRefusal } = attempt;
  const standing = (traces: readonly Trace[]): Standing =>
    standingOfScores(
      search.state,
      traces.map(({ outcome }) => (outcome.status === "scored" ? outcome.score : undefined)),
    );

  const traces = await search.score(iteration, parent, rows);
  if (isPerfect(search.state, standing(traces))) {
    return { result: "skipped", reason: "The parent is already perfect on these rows." };
  }

  const revision = { parent: parent.components, component, traces, lastRefusal };
  const proposal = await search.reflect(iteration, (context) => proposer.revise(revision, context));
  if ("refusal" in proposal) return { result: "skipped", reason: proposal.refusal, refused: true };

  const components = { ...parent.components, [component]: proposal.text };
  const twin = search.state.candidates.find(
    (other) =>
      other.admitted && Object.entries(components).every(([name, text]) => other.components[name] === text),
  );
  if (twin) {
    const reason =
      twin.id === parent.id ? "The proposal changed nothing." : "The proposal repeats an earlier candidate.";
    return { result: "skipped", reason, refused: true };
  }

  const child = search.addCandidate(iteration, components, [parent.id]);
  const childTraces = await search.score(iteration, child, rows);
  if (!beats(standing(childTraces), standing(traces))) {
    return { result: "rejected", reason: "It did no better than its parent on these rows." };
  }
  await search.score(iteration, child, plan.validation);
  search.emit({ type: "admitted", candidateId: child.id });
  return { result: "kept", reason: "It beat its parent on these rows." };
}

/** Each candidate's components take turns, starting after the one that its parent last changed. */
function nextComponent({ id, components, parents }: Candidate, turns: Map<string, number>): string {
  const turn = turns.get(id) ?? turns.get(parents[0] ?? id) ?? 0;
  turns.set(id, turn + 1);
  const names = Object.keys(components);
  return names[turn % names.length] ?? "";
}
