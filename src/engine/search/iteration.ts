import PQueue from "p-queue";
import { BudgetSpent } from "../../ledger/budget";
import type { Candidate, Components } from "../../record/events";
import { isPerfect, scoreIn } from "../../record/scores";
import { randomForStep } from "../random";
import { contest, type Ruling } from "./contest";
import { leaderWithExamples } from "./examples";
import { leaderMergedWith } from "./merge";
import { chooseParent } from "./parents";
import { propose } from "./propose";
import { failuresFirst, randomMinibatch } from "./rowsToShow";
import type { Search } from "./search";
import { isLeaderPerfect } from "./stops";
import type { Entry } from "./trials";

/** One step of GEPA: draw a parent, reflect on some of its results, and set the child against the leader. */
export class Iterations {
  /** Challengers come one at a time, since each must meet the leader as it then is. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(private readonly search: Search) {}

  run(iteration: number): Promise<Ruling> {
    const { iterations, offers } = this.search.state;
    const begun = iterations[iteration - 1];
    const offer = begun ? begun.offer : offers[0];
    return offer ? this.tryOffer(iteration, offer) : this.tryProposal(iteration, begun?.parentId);
  }

  private async tryOffer(iteration: number, components: Components): Promise<Ruling> {
    const { search } = this;
    const { seed } = search;
    search.ledger.emit({ type: "iterationStarted", iteration, parentId: seed.id, takesOffer: true });
    const objection = await search.objectionTo(iteration, components, seed);
    if (objection) return { result: "skipped", reason: `Your edit was not tried. ${objection}` };
    const challenger = search.addCandidate(iteration, { components, parents: [seed.id], origin: "user" });
    return this.enter({ iteration, challenger });
  }

  private async tryProposal(iteration: number, parentId: string | undefined): Promise<Ruling> {
    const { search } = this;
    const { parts, randomSeed } = search.options;
    const random = randomForStep(randomSeed, iteration);
    const drawn = chooseParent(search.state, parts, random) ?? search.leader;
    const parent = search.current({ id: parentId ?? drawn.id });
    search.ledger.emit({ type: "iterationStarted", iteration, parentId: parent.id });
    const shown = await (parts.failures ? failuresFirst : randomMinibatch)(search, iteration, parent, random);
    const { traces } = shown;
    const rowIds = traces.map(({ row }) => row.id);
    search.ledger.emit({ type: "rowsShown", iteration, parentId: parent.id, rowIds });
    // Other random rows may show a failure. Where a search for one found none, the rows' answers still teach.
    const isFaultless = traces.every(({ outcome }) => isPerfect(search.state, scoreIn(outcome)));
    if (isFaultless && !parts.failures && search.goal.needsFailures)
      return { result: "skipped", reason: "The parent is already perfect on its rows." };

    const child = await propose(search, iteration, parent, shown);
    if (typeof child !== "string")
      return this.enter({ iteration, challenger: child, from: { parent, traces } });
    // Where reflection writes nothing usable, examples are the only way on.
    await this.turns.add(() => tryFreeCandidate(search, iteration, leaderWithExamples));
    return { result: "skipped", reason: child };
  }

  /** After its own contest, a child may be joined with its rival. */
  private enter(entry: Entry): Promise<Ruling> {
    const { search } = this;
    const { iteration, challenger } = entry;
    return this.turns.add(async () => {
      const before = search.leader;
      const { result, reason } = await contest(search, entry);
      const runnerUp = search.current(search.leader.id === before.id ? challenger : before);
      const merged = await tryFreeCandidate(search, iteration, () =>
        leaderMergedWith(search, iteration, runnerUp),
      );
      return { result, reason: merged ? `${reason} Then ${merged}` : reason };
    });
  }
}

/** Tries a candidate that takes no reflection, if there is one and the budget can score it. Resolves to how it did. */
export async function tryFreeCandidate(
  search: Search,
  iteration: number,
  make: (search: Search, iteration: number) => Promise<Candidate | undefined>,
): Promise<string | undefined> {
  if (search.ledger.budget.callsLeft() < search.trialCalls || isLeaderPerfect(search)) return undefined;
  try {
    const challenger = await make(search, iteration);
    return challenger && (await contest(search, { iteration, challenger })).reason;
  } catch (error) {
    if (error instanceof BudgetSpent) return undefined;
    throw error;
  }
}
