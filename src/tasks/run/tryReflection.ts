import { BudgetSpent } from "../../ledger/budget";
import type { Ledger } from "../../ledger/ledger";
import { preflight } from "../../models/preflight";
import type { RunHeader } from "../../runs/header";
import type { TaskModel } from "../build/taskModels";

/** The reflection model's first real request comes only after the seed is paid for, so it is tried before. */
export async function tryReflection(ledger: Ledger, model: TaskModel, header: RunHeader): Promise<void> {
  const hasPassed = ledger.record.usage.evaluatorCalls > 0 && model.name === header.reflectionModel;
  if (hasPassed) return;
  try {
    await preflight(model.chat, "reflectionModel", ledger.contextFor(0));
  } catch (error) {
    // Then no reflection would fit either, and the run says so in its own way.
    if (!(error instanceof BudgetSpent)) throw error;
  }
}
