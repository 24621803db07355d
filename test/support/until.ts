import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 30_000;

/** Tries an assertion until it holds. It waits for a state and measures no time. */
export async function until<T>(assertion: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}
