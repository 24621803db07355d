import type { CallContext, Forecast, Meter, Reservation } from "../../src/ledger/calls";

interface Reserved {
  role: Parameters<Meter["reserve"]>[0];
  worstCase: Forecast;
  /** Every way in which it was closed, which must be exactly one. */
  endings: (Parameters<Reservation["settle"]>[0] | "abandoned" | "released")[];
}

/** A call's surroundings without an engine. It grants every reservation, and records them and the warnings. */
export function fakeContext({ iteration = 0 } = {}) {
  const controller = new AbortController();
  const reservations: Reserved[] = [];
  const warnings: string[] = [];
  const context: CallContext = {
    iteration,
    signal: controller.signal,
    warn: (message) => void warnings.push(message),
    meter: {
      async reserve(role, worstCase) {
        const endings: Reserved["endings"] = [];
        reservations.push({ role, worstCase, endings });
        return {
          settle: (spend) => void endings.push(spend),
          abandon: () => void endings.push("abandoned"),
          release: () => void endings.push("released"),
        };
      },
    },
  };
  return {
    ...context,
    reservations,
    warnings,
    endings: () => reservations.flatMap(({ endings }) => endings),
    stop: () => controller.abort(new Error("Stopped.")),
  };
}
