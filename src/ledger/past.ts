import type { Candidate, EventOf, RunEvent, TimedEvent } from "../record/events";
import { isTestOpen } from "../record/lostCalls";
import { reduce } from "../record/reduce";
import { EMPTY_STATE, type RunState } from "../record/state";
import { Crashes } from "./crashes";
import { Notes } from "./notes";

type Paid = EventOf<"evaluated" | "tested" | "reflected">;

/**
 * What a resumed run starts from. A step that was left unfinished (the opening, an iteration or the verdict)
 * is taken back and run again, and each call that it had already paid for is answered from here.
 */
export class Past {
  /** The run without its unfinished steps. */
  state = EMPTY_STATE;
  readonly notes = new Notes();
  readonly crashes = new Crashes();
  readonly bills: EventOf<"spent">[] = [];
  /** The unfinished iterations that are run again. */
  readonly redone: number[];
  /** Those that are left as they are, since others may already have built on their candidates. */
  readonly closed: number[];
  private readonly isOpening: boolean;
  private readonly paid = new Map<string, Paid[]>();
  private readonly takenBack: EventOf<"proposed">[] = [];

  /** @param record the run as its journal has it. Each of its events must then be given to `add`. */
  constructor(readonly record: RunState) {
    const { iterations, candidates, testStart, verdict, lastEndPosition = 0 } = record;
    const open = iterations.filter(({ result }) => !result);
    this.isOpening = iterations.length === 0 && !testStart && !verdict;
    // With a single step under way, it will go again as it went.
    const isExact = open.length <= 1 && open.every(({ position }) => position > lastEndPosition);
    const hasAdmitted = (number: number): boolean =>
      candidates.some((one) => one.admitted && one.iteration === number);
    this.closed = open.flatMap(({ number }) => (!isExact && hasAdmitted(number) ? number : []));
    this.redone = open.flatMap(({ number }) => (this.closed.includes(number) ? [] : number));
  }

  add(timed: TimedEvent, position: number): void {
    const { event } = timed;
    this.crashes.hear(event);
    if (event.type === "spent") this.bills.push(event);
    if (!this.takesBack(event, position)) {
      this.state = reduce(this.state, timed, true);
      if (event.type === "evaluated") this.notes.add(this.state, event);
    } else if (event.type === "proposed") this.takenBack.push(event);
    else if (event.type === "evaluated" || event.type === "tested" || event.type === "reflected")
      this.paid.set(keyOf(event), [...(this.paid.get(keyOf(event)) ?? []), event]);
  }

  /** The evaluator calls that have been paid for and not yet asked for again. */
  get credit(): number {
    return [...this.paid.values()].flat().filter(({ type }) => type !== "reflected").length;
  }

  /** The answer to a call that was already paid for. Each is given once. */
  recall<Type extends Paid["type"]>(type: Type, ...names: (string | number)[]): EventOf<Type> | undefined {
    return this.paid.get([type, ...names].join(" "))?.shift() as EventOf<Type> | undefined;
  }

  /** The id that this same candidate had. */
  idOf(iteration: number, made: Omit<Candidate, "id">): string | undefined {
    const gist = ({ components, parents, origin }: typeof made): string =>
      JSON.stringify([components, parents, origin]);
    const index = this.takenBack.findIndex(
      (one) => one.iteration === iteration && gist(one.candidate) === gist(made),
    );
    return index < 0 ? undefined : this.takenBack.splice(index, 1)[0]?.candidate.id;
  }

  /** Gives up what was paid for and not asked for again, which is all in the record. */
  settle(): Paid[] {
    const left = [...this.paid.values()].flat();
    this.paid.clear();
    return left;
  }

  private takesBack(event: RunEvent, position: number): boolean {
    const { testStart } = this.record;
    switch (event.type) {
      case "tested":
      case "judged":
        return isTestOpen(this.record) && position > (testStart?.position ?? Infinity);
      // Its count of calls takes in those that are taken back.
      case "sent":
        return true;
      case "noiseMeasured":
        return this.isOpening;
      case "admitted":
      case "led":
        return this.takenBack.some(({ candidate }) => candidate.id === event.candidateId);
      case "proposed":
      case "evaluated":
      case "reflected":
      case "refused":
        return this.isOpening || this.redone.includes(event.iteration);
      default:
        return false;
    }
  }
}

function keyOf(event: Paid): string {
  if (event.type === "reflected") return `reflected ${event.iteration} ${event.subject ?? ""}`;
  return `${event.type} ${event.candidateId} ${event.type === "tested" ? event.row.id : event.rowId}`;
}
