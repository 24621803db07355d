import { mean } from "../record/arithmetic";
import { pooledResults } from "../record/estimates";
import type { Candidate } from "../record/events";
import { rowsWith, type Row } from "../record/row";
import { advantage, scaleOf, scoreIn, scoreOf } from "../record/scores";
import { statementsOf } from "../text/statements";
import { addedText, editsBetween, withEdits, type Edit } from "./edits";
import type { Evolution } from "./evolution";

const MOST_LINES_AT_ONCE = 6;
const TRIALS_FOR_A_LINE = 5;
const FAILURES_TRIED = 4;
/** The iterations before a line is first questioned. Each time that it stays, the wait grows by as much. */
const GRACE = 5;
const LINES_REMEMBERED = 300;

/** Finds lines that the search added and that no longer earn their place. The user's own are never dropped. */
export class Pruner {
  constructor(private readonly evolution: Evolution) {}

  /** Notes the rows that each edit was made for. */
  remember(iteration: number, witnesses: ReadonlyMap<Edit, readonly Row[]>): void {
    const { memory } = this.evolution;
    const added = [...witnesses].map(([edit, rows]) => ({
      text: addedText(edit),
      witnesses: rows.map(({ id }) => id),
      since: iteration,
      checks: 0,
    }));
    const others = memory.lines.filter(({ text }) => !added.some((line) => line.text === text));
    memory.lines = [...others, ...added].slice(-LINES_REMEMBERED);
  }

  /** The leader without the lines that their own rows can now do without. It has yet to win a race. */
  async shorterLeader(iteration: number): Promise<Candidate | undefined> {
    const { search } = this.evolution;
    const { seed, leader } = search;
    const edits = editsBetween(seed.components, leader.components);
    const own = new Set(Object.values(seed.components).flatMap(statementsOf));
    const due = edits
      .filter(
        ({ isAddition, lines }) => isAddition && !lines.some((line) => line.trim() !== "" && own.has(line)),
      )
      .flatMap((edit) => {
        const known = this.evolution.memory.lines.find(({ text }) => text === addedText(edit));
        return known && iteration - known.since >= GRACE * (1 + known.checks) ? { edit, known } : [];
      })
      .sort((one, other) => one.known.since - other.known.since)
      .slice(0, MOST_LINES_AT_ONCE);

    const without = async (
      dropped: readonly Edit[],
      origin: "trial" | "prune",
    ): Promise<Candidate | undefined> => {
      const components = withEdits(
        seed.components,
        edits.filter((edit) => !dropped.includes(edit)),
      );
      if (await search.objectionTo(iteration, components, leader)) return undefined;
      return search.ledger.addCandidate(iteration, { components, parents: [leader.id], origin });
    };
    const failures = this.evolution.rows.training
      .filter((row) => search.shortfall(leader, row))
      .sort((one, other) => search.lastUse(other) - search.lastUse(one))
      .slice(0, FAILURES_TRIED);
    const idle = await search.ledger.all(
      due.map(async ({ edit, known }) => {
        Object.assign(known, { since: iteration, checks: known.checks + 1 });
        const trial = await without([edit], "trial");
        if (!trial || !(await this.keepsUp(iteration, trial, known.witnesses))) return [];
        const traces = await search.score(iteration, trial, failures);
        const gains = traces.map(({ row, outcome }) =>
          advantage(search.state, scoreIn(outcome), scoreOf(leader.cells.get(row.id))),
        );
        return [{ edit, relief: mean(gains) }];
      }),
    );
    // Two lines may each be idle only thanks to the other. So those go first whose absence mends the most.
    const most = Math.max(...idle.flat().map(({ relief }) => relief));
    const dropped = idle.flat().flatMap(({ edit, relief }) => (relief === most ? edit : []));
    return dropped.length > 0 ? without(dropped, "prune") : undefined;
  }

  private async keepsUp(iteration: number, trial: Candidate, rowIds: readonly string[]): Promise<boolean> {
    const { search, rows } = this.evolution;
    const witnesses = rowsWith(rowIds, rows.training);
    const pooled = pooledResults(search.state, search.leader, scaleOf(search.state).lowest);
    const runs = search.state.noise === 0 ? Math.min(witnesses.length, TRIALS_FOR_A_LINE) : TRIALS_FOR_A_LINE;
    for (let run = 0; run < runs; run++) {
      const row = witnesses[run % witnesses.length];
      if (!row) break;
      const [trace] = await search.score(iteration, trial, [row]);
      const { total = 0, weight = 1 } = pooled.get(row.id) ?? {};
      const usual = scoreOf(search.leader.cells.get(row.id)) ?? total / weight;
      if (advantage(search.state, trace && scoreIn(trace.outcome), usual) < -(search.state.noise ?? 0))
        return false;
    }
    return true;
  }
}
