import { Problem } from "../problem";
import { sum } from "../record/arithmetic";
import type { EventOf, Limits, Role, Spend } from "../record/events";
import { isTestOpen } from "../record/lostCalls";
import type { RunState } from "../record/state";
import type { Forecast, Meter, Reservation } from "./calls";

const EVALUATING_ROLES = ["task", "critic", "evaluator"] as const;
/** A reply with no cap is expected to be at most this many times as long as the role's longest so far. */
const REPLY_HEADROOM = 2;
/** The calls of a verdict are counted on to cost at most this many times the mean. */
const PRUDENCE = 1.5;
export const FIRST_REPLY_TOKENS = 4096;

/** Keeps a run within its limits by reserving each call before it is made. */
export class Budget implements Meter {
  /** Calls that were paid for before a resume, and will be asked for again at no cost. */
  credit = 0;
  /** What the first reflection will reserve. The plan leaves room for it. */
  firstReflection = 0;
  /** What a call of the verdict costs beyond one of the search, where it goes to another model. */
  testSurcharge = 0;
  /** Lost calls that the limit is not held to, while their test is unfinished. */
  excused = 0;
  private calls = 0;
  private spent = 0;
  private callsSetAside = 0;
  /** The most that one evaluation has had to reserve. */
  private largestHold = 0;
  private readonly holds = new Set<Hold>();
  private readonly bills = new Map<Role, Bills>();
  private readonly reused = new Map<Role, number>();
  private waiting: (() => void)[] = [];
  private refusal?: Problem;

  constructor(
    public limits: Limits,
    private readonly tell: (event: EventOf<"sent" | "released" | "lost" | "spent">) => void,
  ) {}

  get limitsCost(): boolean {
    return this.limits.maxCost !== undefined;
  }

  /** Counts what a run had used before it was resumed. A test that was begun may make its lost calls again. */
  restore(state: RunState, bills: readonly { role: Role; spend: Spend }[]): void {
    const excused = isTestOpen(state) ? state.lost : undefined;
    this.calls = state.usage.evaluatorCalls;
    for (const role of EVALUATING_ROLES) this.reused.set(role, state.reused?.[role] ?? 0);
    this.excused = excused?.callsInTest ?? 0;
    this.spent = (state.lost?.cost ?? 0) - (excused?.costInTest ?? 0);
    for (const { role, spend } of bills) {
      this.spent += spend.cost ?? 0;
      this.recordBill(role, spend);
      if (role !== "reflection") this.largestHold = Math.max(this.largestHold, spend.cost ?? 0);
    }
  }

  /** Keeps this many evaluator calls, and the money for them, out of reach. */
  setAside(calls: number): void {
    this.callsSetAside = calls;
  }

  takeCall(): void {
    if (this.unusedCalls <= 0) throw new BudgetSpent();
    this.calls++;
  }

  /** Undoes `takeCall` for a call that the money didn't stretch to. */
  returnCall(): void {
    this.calls--;
  }

  /** A kept reply has answered a call that will have to be paid for when it is fresh. */
  noteReuse(role: Role): void {
    this.reused.set(role, (this.reused.get(role) ?? 0) + 1);
  }

  /** About how many evaluator calls are left once `reflections` are paid for, going by the bills so far. */
  callsLeft(reflections = 0): number {
    return this.callsWithin(this.moneyLeft(reflections), this.meanCallCost);
  }

  /** Whether the money pays for a reflection and the price of this many evaluator calls. */
  affords(calls: number): boolean {
    return this.moneyLeft(1) >= (calls - this.credit) * this.meanCallCost;
  }

  /** The evaluator calls that can be counted on, even if they are dearer than the mean. */
  sureCalls(): number {
    return this.callsWithin(this.ceiling - this.spent - this.largestHold, this.prudentCallCost);
  }

  /** A verdict on a dearer model may take half of the money, which buys this many pairs of calls. */
  get affordablePairs(): number {
    if (this.testSurcharge === 0) return Infinity;
    return Math.floor((this.limits.maxCost ?? Infinity) / 4 / this.prudentCallCost);
  }

  /** How many evaluator calls cost as much as one reflection. Zero where calls are free. */
  get reflectionPrice(): number {
    return this.meanCallCost === 0 ? 0 : this.meanBill("reflection") / this.meanCallCost;
  }

  private moneyLeft(reflections: number): number {
    const kept = this.bills.has("reflection")
      ? reflections * this.meanBill("reflection")
      : this.roomForFirstTry;
    return this.ceiling - this.spent - kept;
  }

  private get meanCallCost(): number {
    return this.callCost((role) => this.meanBill(role));
  }

  /** The first reflection must fit, and so must its child's calls, and those of a verdict that is yet to be planned. */
  private get roomForFirstTry(): number {
    if (this.firstReflection === 0) return 0;
    return Math.max(this.firstReflection, this.largestHold) + (this.callsSetAside > 0 ? 0 : this.largestHold);
  }

  private get unusedCalls(): number {
    return (this.limits.maxCalls ?? Infinity) + this.excused - this.callsSetAside - this.calls;
  }

  private get ceiling(): number {
    // One call more than is set aside, since sums of small bills don't come out exact.
    const aside = (this.callsSetAside + 1) * this.prudentCallCost + this.largestHold;
    return (this.limits.maxCost ?? Infinity) - (this.callsSetAside > 0 ? aside : 0);
  }

  /** Of the verdict. */
  private get prudentCallCost(): number {
    const billOf = (role: Role): number =>
      Math.min(this.bills.get(role)?.dearest ?? 0, PRUDENCE * this.meanBill(role));
    return this.callCost(billOf) + PRUDENCE * this.testSurcharge;
  }

  /** One evaluation may call a role several times, as with two critics. */
  private callCost(billOf: (role: Role) => number): number {
    const times = (role: Role): number =>
      Math.max(1, ((this.bills.get(role)?.count ?? 0) + (this.reused.get(role) ?? 0)) / (this.calls || 1));
    return sum(EVALUATING_ROLES.map((role) => times(role) * billOf(role)));
  }

  private callsWithin(money: number, callCost: number): number {
    const affordable = money < 0 ? 0 : callCost === 0 ? Infinity : Math.floor(money / callCost);
    return Math.max(0, Math.min(affordable, this.unusedCalls) + this.credit);
  }

  async reserve(role: Role, forecast: Forecast, iteration?: number): Promise<Reservation> {
    for (;;) {
      if (this.refusal) throw this.refusal;
      const hold = { role, iteration, amount: this.amountFor(role, forecast) };
      if (this.fits(hold)) return this.open(hold, forecast);
      if (this.holds.size === 0) throw new BudgetSpent();
      // Calls in flight usually cost less than they reserved, which frees room for this one.
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
  }

  private amountFor(role: Role, forecast: Forecast): number | undefined {
    const bills = this.bills.get(role);
    if (forecast === 0) return 0;
    if (forecast === undefined) return bills?.dearest;
    if (typeof forecast === "number") return forecast;
    return bills
      ? Math.max(bills.dearest, forecast(REPLY_HEADROOM * bills.longestReply))
      : forecast(FIRST_REPLY_TOKENS);
  }

  private fits({ role, amount }: Hold): boolean {
    if (!this.limitsCost || amount === 0) return true;
    // A role's first bill shows what its calls really cost, so the others wait for it.
    if (!this.bills.has(role) && [...this.holds].some((hold) => hold.role === role)) return false;
    // A call of unknown price goes alone: nothing else may count on the money that it could use.
    if (amount === undefined) return this.holds.size === 0 && this.spent < this.ceiling;
    let committed = this.spent + amount;
    for (const hold of this.holds) committed += hold.amount ?? Infinity;
    return committed <= this.ceiling;
  }

  private open(hold: Hold, forecast: Forecast): Reservation {
    this.holds.add(hold);
    // No later call will have to reserve what was guessed for the first.
    const isGuess = typeof forecast === "function" && !this.bills.has(hold.role);
    if (hold.role !== "reflection" && !isGuess)
      this.largestHold = Math.max(this.largestHold, hold.amount ?? 0);
    const { role, iteration, amount: most } = hold;
    const likely = this.likelyCost(hold, forecast);
    this.tell({ type: "sent", role, likely, most, calls: this.calls });
    const close = (cost: number, event: EventOf<"released" | "lost" | "spent">): void => {
      this.holds.delete(hold);
      this.spent += cost;
      for (const wake of this.waiting.splice(0)) wake();
      this.tell(event);
    };
    return {
      release: () => close(0, { type: "released", role }),
      abandon: () => close(likely, { type: "lost", role, likely, most }),
      settle: (spend) => {
        if (spend.cost === null && forecast === undefined && this.limitsCost && role !== "evaluator")
          this.refusal = unknownPrice(role);
        this.recordBill(role, spend);
        close(spend.cost ?? 0, { type: "spent", role, spend, iteration });
      },
    };
  }

  /** The role's mean bill, or before it has one, the price of the request alone. */
  private likelyCost({ role, amount = 0 }: Hold, forecast: Forecast): number {
    const alone = typeof forecast === "function" ? forecast(0) : 0;
    return Math.min(amount, this.bills.has(role) ? this.meanBill(role) : alone);
  }

  private recordBill(role: Role, { cost, outputTokens, isPreflight }: Spend): void {
    if (isPreflight) return;
    const bills = this.bills.get(role) ?? { count: 0, total: 0, dearest: 0, longestReply: 0 };
    this.bills.set(role, {
      count: bills.count + 1,
      total: bills.total + (cost ?? 0),
      dearest: Math.max(bills.dearest, cost ?? 0),
      longestReply: Math.max(bills.longestReply, outputTokens ?? 0),
    });
  }

  private meanBill(role: Role): number {
    const bills = this.bills.get(role);
    return bills ? bills.total / bills.count : 0;
  }
}

export class BudgetSpent extends Error {
  override message = "The budget ran out.";
}

interface Hold {
  role: Role;
  iteration?: number;
  amount: number | undefined;
}

interface Bills {
  count: number;
  total: number;
  dearest: number;
  /** In tokens, reasoning included. */
  longestReply: number;
}

function unknownPrice(role: Role): Problem {
  return new Problem(
    "input",
    `The cost limit can't be kept: the ${role} model has no known price and reports no cost. Limit calls instead, or give its price under gepa.providers in your user settings.`,
    { action: "editSetting", path: ["gepa.providers"] },
  );
}

/** About how many proposals a budget of each name pays for. */
export const BUDGET_SIZES = { light: 8, medium: 20, heavy: 50 };
