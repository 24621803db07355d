import type * as vscode from "vscode";
import type { Approvals } from "./approvals";
import type { Keys } from "./keys";
import type { RunPanel } from "./panel";
import type { Reports } from "./reports";
import type { RunLibrary } from "./runLibrary";
import type { Runner } from "./runner";

/** The parts that last as long as the window. */
export interface Services {
  keys: Keys;
  runner: Runner;
  library: RunLibrary;
  panel: RunPanel;
  reports: Reports;
  approvals: Approvals;
  /** What the user has chosen in this workspace. */
  memory: vscode.Memento;
}
