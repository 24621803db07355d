/** An error that a user can act on: it names its cause and carries the action that mends it. */
export class Problem extends Error {
  /** Filled in on its way up, by the first who knows, so that its remedy can lead to the very setting. */
  about: { task?: string; modelRole?: "task" | "critic" | "reflection" } = {};
  /** The flags that mend it too. Only the command line speaks of them. */
  flags?: string;

  constructor(
    /** `input`: the call, a setting or a file is wrong. `system`: something that the run relies on failed. */
    readonly kind: "input" | "system",
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }

  orGive(flags: string): this {
    this.flags = flags;
    return this;
  }
}

/** Something outside is down or used up. Nothing is wrong with the run, which pauses and can be resumed. */
export class Outage extends Problem {
  constructor(message: string, remedy?: Remedy) {
    super("system", message, remedy);
  }
}

/** No later call can succeed either. */
export class NoCredit extends Outage {}

/** An outage or a refused key: the call was not served, and the same work can go on later. */
export function canBeMended(error: unknown): error is Problem {
  return error instanceof Outage || (error instanceof Problem && error.remedy?.action === "setKey");
}

export type Remedy =
  // Where the task's name is not known, the path has "" in its place, or ends before it.
  | { action: "editSetting"; path: readonly (string | number)[] }
  | { action: "openFile"; file: string; line?: number }
  | { action: "setKey"; provider: string }
  | { action: "setVariable"; name: string; written?: string }
  | { action: "chooseModels" }
  | { action: "resume"; runFolder: string }
  | { action: "optimize"; file: string; task?: string; aim?: { goal?: string; newModel?: string } }
  | { action: "trustWorkspace" };

export function problemInFile(file: string, line: number | undefined, cause: string): Problem {
  const place = line === undefined ? file : `${file}, line ${line}`;
  return new Problem("input", `${place}: ${cause}`, { action: "openFile", file, line });
}

export function problemInSetting(path: readonly (string | number)[], cause: string): Problem {
  return new Problem("input", `${path.join(".")}: ${cause}`, { action: "editSetting", path });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
