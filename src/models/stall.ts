import { Failure } from "../ledger/failure";

/** Runs work that must show life within every `seconds`, by calling `onLife`. */
export async function unlessStalled<T>(
  seconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal, onLife: () => void) => Promise<T>,
): Promise<T> {
  // Not AbortSignal.timeout: inside AbortSignal.any, Node 20 may collect one before it fires.
  const stall = new AbortController();
  const timer = setTimeout(
    () => stall.abort(new Failure("stalled", `it was silent for ${seconds} seconds`, { maybeBilled: true })),
    seconds * 1000,
  );
  try {
    return await work(AbortSignal.any([signal, stall.signal]), () => timer.refresh());
  } catch (error) {
    throw stall.signal.aborted ? stall.signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
