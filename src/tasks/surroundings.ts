import type { ModelAccess } from "./build/taskModels";

/** What a front supplies for a task to run. */
export interface Surroundings {
  folder: string;
  env: NodeJS.ProcessEnv;
  models: ModelAccess;
  /** Rejects unless the user agrees to what a project or its rows ask for. Without it, no row's code is run. */
  approve?: (asked: { kind: "code" | "address"; subject: string }) => Promise<void>;
  /** The files that any task has as its testset. Their rows stay sealed, whichever task reads them. */
  testsets?: readonly string[];
  /** Files that the front itself writes, which no score depends on. */
  outputs?: readonly string[];
  /** Hears that the evaluator may not read the candidate. The run goes on when this resolves, unless it was stopped. */
  onDoubt?: (message: string) => Promise<void>;
}
