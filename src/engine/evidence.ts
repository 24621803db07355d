import type { Trace } from "../ledger/calls";
import type { Candidate } from "../record/events";
import { rowsWith } from "../record/row";
import type { Evolution } from "./evolution";
import { FailureFinder } from "./failures";
import { nextMinibatch } from "./minibatches";

interface Shown {
  parent: Candidate;
  traces: Trace[];
}

/** Chooses the results that a reflection is shown. */
export class Evidence {
  private readonly finder: FailureFinder;

  constructor(private readonly evolution: Evolution) {
    this.finder = new FailureFinder(evolution);
  }

  /** The leader stands in for a parent that has no failure left. */
  async for(iteration: number, drawn: Candidate): Promise<Shown> {
    return (await this.earlier(iteration)) ?? this.fresh(iteration, drawn);
  }

  /** Beside other iterations, a resumed one would now draw other rows, and its reflection would go to waste. */
  private async earlier(iteration: number): Promise<Shown | undefined> {
    const { search, parts, rows } = this.evolution;
    const { parentId = "", rowIds = [] } = search.state.iterations[iteration - 1] ?? {};
    if (rowIds.length === 0 || search.ledger.past?.isExact) return undefined;
    const [parent, shown] = [search.current({ id: parentId }), rowsWith(rowIds, rows.training)];
    if (!parts.failures) return { parent, traces: await search.score(iteration, parent, shown) };
    await search.cover(iteration, parent, shown);
    const traces = shown.flatMap((row) => {
      const outcome = search.shortfall(parent, row);
      return outcome ? { row, outcome } : [];
    });
    return traces.length > 0 ? { parent, traces } : undefined;
  }

  private async fresh(iteration: number, parent: Candidate): Promise<Shown> {
    const { search, parts, rows, plan, random, memory } = this.evolution;
    if (!parts.failures) {
      const batch = nextMinibatch(rows.training, plan.minibatchSize, random, memory);
      return { parent, traces: await search.score(iteration, parent, batch) };
    }
    const traces = await this.finder.find(iteration, parent);
    return traces.length > 0 || parent.id === search.leader.id
      ? { parent, traces }
      : this.fresh(iteration, search.leader);
  }
}
