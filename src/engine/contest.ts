import PQueue from "p-queue";
import type { Evolution } from "./evolution";
import { mergedWithLeader } from "./merge";
import { brokenMustPass } from "./mustPass";
import { callsToKeep } from "./plan";
import type { Pruner } from "./prune";
import { race, type Entry } from "./race";
import { TrackRecord } from "./trackRecord";

export interface Ruling {
  /** `pooled`: it lost to the leader, and may still be a parent for the rows that it is best at. */
  result: "led" | "pooled" | "out";
  reason: string;
  gain: number;
}

/** Decides who leads. Challengers come one at a time, since each must meet the leader as it then is. */
export class Contest {
  private readonly record: TrackRecord;
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(private readonly evolution: Evolution) {
    this.record = new TrackRecord(evolution.memory.races);
  }

  enter(entry: Entry): Promise<Ruling> {
    return this.turns.add(async () => {
      const { search, parts } = this.evolution;
      const { iteration, challenger: child } = entry;
      const challenger = parts.merge ? await mergedWithLeader(this.evolution, iteration, child) : child;
      if (!challenger)
        return { result: "out", reason: `${search.leader.id} already has these changes.`, gain: 0 };
      const ruling = await this.rule({ ...entry, challenger });
      if (ruling.result === "pooled") search.ledger.emit({ type: "admitted", candidateId: challenger.id });
      return ruling;
    });
  }

  prune(iteration: number, pruner: Pruner): Promise<Ruling | undefined> {
    return this.turns.add(async () => {
      const { search, plan } = this.evolution;
      if (search.ledger.budget.callsLeft() < 2 * callsToKeep(plan)) return undefined;
      const challenger = await pruner.shorterLeader(iteration);
      return challenger && this.rule({ iteration, challenger, shown: [], promise: 0 });
    });
  }

  private async rule(entry: Entry): Promise<Ruling> {
    const { search, rows: all } = this.evolution;
    const { iteration, challenger } = entry;
    const { leader } = search;
    const { won, gain, rows, wasBehind } = await race(this.evolution, this.record, entry);
    const how = {
      trim: ", trimmed to the edits that helped,",
      merge: ", merged with the leader,",
      prune: ", pruned,",
    };
    const name = challenger.id + (challenger.origin in how ? how[challenger.origin as keyof typeof how] : "");
    const where = all.mode === "single-task" ? "" : ` on ${rows} ${rows === 1 ? "row" : "rows"}`;
    if (!won) return { result: "pooled", reason: `${name} did not beat ${leader.id}${where}.`, gain };

    const broken = await brokenMustPass(this.evolution, iteration, challenger);
    if (broken) {
      const place = broken.line === undefined ? "" : ` at line ${broken.line}`;
      return { result: "out", reason: `${name} is barred: it broke the must-pass row${place}, twice.`, gain };
    }
    search.ledger.emit({ type: "admitted", candidateId: challenger.id });
    search.ledger.emit({ type: "led", candidateId: challenger.id });
    const why = wasBehind ? ` for what it fixed at the gate, though it was behind${where}` : where;
    return { result: "led", reason: `${name} took the lead from ${leader.id}${why}.`, gain };
  }
}
