import type { Metric, Outcome } from "./events";
import type { Row } from "./row";
import type { RunState } from "./state";

export interface RowResult {
  row: Row;
  /** One for each repeat that was run. */
  outcomes: Outcome[];
  /** Their mean. Undefined if all failed. */
  score?: number;
}

/** One text, scored on rows with no search. */
export interface Measurement {
  rows: RowResult[];
  /** The standard deviation of one call's score. */
  noise?: number;
  state: RunState;
  /** Why some calls were not made, if some were not. */
  cutShort?: "budget" | "stopped" | "fault";
  /** The fault, if it was one. */
  error?: Error;
}

export interface Evaluation extends Measurement {
  range?: [number, number];
  isSpeed?: boolean;
  metric?: Metric;
  sealedRows: number;
  warnings: string[];
}
