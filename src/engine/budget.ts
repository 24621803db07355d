import { Problem } from "../problem";
import type { Limits, Role, Spend } from "./events";
import type { Meter, Reservation } from "./ports";

/** Keeps a run within its limits by reserving each call before it is made. */
export class Budget implements Meter {
  private calls = 0;
  private spent = 0;
  private readonly holds = new Set<Hold>();
  private readonly bills = new Map<Role, Bills>();
  private waiting: (() => void)[] = [];
  private refusal?: Problem;

  constructor(
    private readonly limits: Limits,
    private readonly onSpent: (role: Role, spend: Spend) => void,
  ) {}

  get limitsCost(): boolean {
    return this.limits.maxCost !== undefined;
  }

  takeCall(): void {
    if (this.calls >= (this.limits.maxCalls ?? Infinity)) throw new BudgetSpent();
    this.calls++;
  }

  /** About how many evaluator calls are left once `reflections` are paid for, going by the bills so far. */
  callsLeft(reflections = 0): number {
    const money = (this.limits.maxCost ?? Infinity) - this.spent - reflections * this.meanBill("reflection");
    const callCost = this.meanBill("task") + this.meanBill("evaluator");
    const affordable = money < 0 ? 0 : callCost === 0 ? Infinity : Math.floor(money / callCost);
    return Math.min(affordable, (this.limits.maxCalls ?? Infinity) - this.calls);
  }

  async reserve(role: Role, worstCase: number | undefined): Promise<Reservation> {
    for (;;) {
      if (this.refusal) throw this.refusal;
      const hold = { role, amount: worstCase ?? this.bills.get(role)?.dearest };
      if (this.fits(hold)) return this.open(hold, worstCase !== undefined);
      if (this.holds.size === 0) throw new BudgetSpent();
      // Calls in flight usually cost less than their worst case, which frees room for this one.
      await new Promise<void>((wake) => this.waiting.push(wake));
    }
  }

  private fits({ amount }: Hold): boolean {
    const { maxCost } = this.limits;
    if (maxCost === undefined || amount === 0) return true;
    // A call of unknown price goes alone: nothing else may count on the money that it could use.
    if (amount === undefined) return this.holds.size === 0 && this.spent < maxCost;
    let committed = this.spent + amount;
    for (const hold of this.holds) committed += hold.amount ?? Infinity;
    return committed <= maxCost;
  }

  private open(hold: Hold, priced: boolean): Reservation {
    this.holds.add(hold);
    const release = (): void => {
      this.holds.delete(hold);
      for (const wake of this.waiting.splice(0)) wake();
    };
    const charge = (spend: Spend): void => {
      release();
      this.spent += spend.cost ?? 0;
      this.onSpent(hold.role, spend);
    };
    return {
      release,
      abandon: () => charge({ cost: hold.amount ?? null }),
      settle: (spend) => {
        if (spend.cost === null && !priced && this.limitsCost && hold.role !== "evaluator") {
          this.refusal = unknownPrice(hold.role);
        }
        this.recordBill(hold.role, spend.cost ?? 0);
        charge(spend);
      },
    };
  }

  private recordBill(role: Role, cost: number): void {
    const { count, total, dearest } = this.bills.get(role) ?? { count: 0, total: 0, dearest: 0 };
    this.bills.set(role, { count: count + 1, total: total + cost, dearest: Math.max(dearest, cost) });
  }

  private meanBill(role: Role): number {
    const bills = this.bills.get(role);
    return bills ? bills.total / bills.count : 0;
  }
}

export class BudgetSpent extends Error {}

interface Hold {
  role: Role;
  amount: number | undefined;
}

interface Bills {
  count: number;
  total: number;
  dearest: number;
}

function unknownPrice(role: Role): Problem {
  return new Problem(
    "input",
    `The cost limit can't be kept: the ${role} model has no known price and reports no cost. Limit calls instead, or give its price under gepa.providers in your user settings.`,
    { action: "editSetting", path: ["gepa.providers"] },
  );
}
