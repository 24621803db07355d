import type * as vscode from "vscode";
import type { Approvals } from "./run/approvals";
import type { RunLibrary } from "./run/runLibrary";
import type { Runner } from "./run/runner";
import type { RunPanel } from "./views/panel";
import type { ProblemReporter } from "./views/problemReporter";
import type { Reports } from "./views/reports";
import type { Keys } from "./workspace/keys";

/** The parts that last as long as the window. */
export interface Services {
  keys: Keys;
  runner: Runner;
  library: RunLibrary;
  panel: RunPanel;
  reports: Reports;
  problems: ProblemReporter;
  approvals: Approvals;
  /** What the user has chosen in this workspace. */
  memory: vscode.Memento;
}
