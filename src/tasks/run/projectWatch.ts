import { existsSync, readFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import * as z from "zod";
import { SCRIPT } from "../../evaluators/commandWords";
import { pathIn } from "../../evaluators/workspace/items";
import { hashOf } from "../../hash";
import type { CallContext, Evaluator } from "../../ledger/calls";
import { messageOf, Outage } from "../../problem";
import type { Conditions } from "../../record/conditions";
import { replaceFile } from "../../replaceFile";
import { PROJECT_FILES } from "../../runs/runFolders";
import { parsedJson } from "../../text/json";
import { hashOfFile } from "../build/conditions";
import type { LoadedTask } from "../build/loadTask";
import { outputCommandOf } from "../build/taskCommands";
import { runsInCopy } from "../build/taskCopies";
import { changedSinceStart, changedWhileRunning, listed } from "./changedFiles";
import { projectFilesIn, type ProjectFiles } from "./projectFiles";

/** Each file's hash, or null for one that the run itself changes. */
const savedSchema = z.record(z.string(), z.string().nullable());
/** A larger file is known by its size and time. */
const MOST_BYTES_HASHED = 1e6;

/** Nobody knows what a command reads, so its scores are taken to depend on every file of the project. */
export class ProjectWatch {
  /** Those that change as a part of the run: its targets, and what its commands write. */
  private readonly written = new Set<string>();
  private readonly hashes = new Map<string, string>();
  private files: ProjectFiles;
  private atStart?: string;
  private hasCalled = false;
  private beforeVerdict?: Promise<void>;

  private constructor(
    private readonly loaded: LoadedTask,
    /** The scripts that the commands name, and the files in `watch`. */
    private readonly named: ReadonlyMap<string, string>,
    private readonly ignored: readonly string[],
    /** Every command runs in a copy that was made once, which no edit reaches. */
    private readonly isFrozen: boolean,
  ) {
    this.files = this.scan();
  }

  /** Undefined for a task that runs no command. @param outputs files that the front writes */
  static async of(
    loaded: LoadedTask,
    conditions: Conditions,
    outputs: readonly string[] = [],
  ): Promise<ProjectWatch | undefined> {
    const { task, folder } = loaded;
    const parts = [outputCommandOf(task), ...task.evaluators.map(({ settings }) => settings)];
    const commands = parts.filter((one) => one && "command" in one);
    // An assertion's script may import any file too.
    const runsScripts = loaded.built.codeFiles.length > 0;
    if (commands.length === 0 && !runsScripts) return undefined;
    const isFrozen = !runsScripts && commands.every((one) => one && runsInCopy(task, one));
    const named = Object.entries(conditions).flatMap(([key, hash]): [string, string][] =>
      key.startsWith("file:") ? [[pathIn(folder, key.slice("file:".length)), hash]] : [],
    );
    const ignored = [task.ignoreChanges ?? [], outputs].flat();
    const watch = new ProjectWatch(loaded, new Map(named), ignored, isFrozen);
    await watch.hash([...watch.files.stamps.keys()]);
    if (watch.files.isWhole) watch.atStart = hashOf(JSON.stringify([...watch.hashes].sort()));
    for (const file of watch.targets) watch.written.add(file);
    return watch;
  }

  /** A hash of the project as the run found it. Undefined once it has been edited, or if it is too large to know. */
  fingerprint(): string | undefined {
    return this.isFrozen || this.edits(this.scan()).length === 0 ? this.atStart : undefined;
  }

  /** The same for all but the targets' files, so that it outlasts an edit of the prompt. */
  fingerprintBesideTargets(): string | undefined {
    const others = [...this.hashes].filter(([file]) => !this.targets.includes(file));
    return this.files.isWhole ? hashOf(JSON.stringify(others.sort())) : undefined;
  }

  /** Throws if the project is not as it was for the scores of this saved run. */
  requireSameAs(runFolder: string): void {
    const path = join(runFolder, PROJECT_FILES);
    const saved = savedSchema.safeParse(existsSync(path) && parsedJson(readFileSync(path, "utf8"))).data;
    if (!saved) return;
    for (const [file, hash] of Object.entries(saved)) if (hash === null) this.written.add(file);
    const isGone = (file: string): boolean => !existsSync(join(this.loaded.folder, file));
    const changed = Object.keys({ ...saved, ...Object.fromEntries(this.hashes) }).filter((file) => {
      const [then, now] = [saved[file], this.hashes.get(file)];
      if (then === undefined) return this.files.isWhole && this.counts(file, true);
      return (
        (now === undefined ? isGone(file) && !this.isIgnored(file) : now !== then) && this.counts(file, false)
      );
    });
    if (changed.length > 0) throw changedSinceStart(changed, this.loaded.task);
  }

  /**
   * The same evaluator, but a call that may have met other files than the calls that it is compared with pauses the run.
   * The search only chooses a finalist, so there that takes a file which is known to be read.
   */
  guarding(inner: Evaluator, runFolder: string, isInVerdict: () => boolean): Evaluator {
    return {
      range: inner.range,
      isSpeed: inner.isSpeed,
      metric: inner.metric,
      evaluate: async (components, row, context) => {
        if (isInVerdict() && this.hasCalled && !this.isFrozen)
          await (this.beforeVerdict ??= this.takeInEdits(runFolder, context));
        const outcome = await inner.evaluate(components, row, context);
        if (!this.hasCalled) this.learnWhatIsWritten(runFolder);
        if (!this.isFrozen) await this.requireUnchanged(isInVerdict());
        return outcome;
      },
    };
  }

  /** Call it however the run ends. A change during the verdict may be someone's edit, so it is never taken in. */
  settle(runFolder: string): void {
    if (!this.hasCalled || this.isFrozen || this.beforeVerdict) return;
    this.learnOccasionalWrites(this.scan());
    try {
      this.save(runFolder);
    } catch {
      // The run's own ending matters more, and a resume names the files and the way on.
    }
  }

  /** A command may write a file only now and then. */
  private learnOccasionalWrites(now: ProjectFiles): void {
    for (const file of this.differences(now))
      if (!SCRIPT.test(file) && !this.named.has(file)) this.written.add(file);
  }

  /** What changes during the first call is taken to be the command's own doing. */
  private learnWhatIsWritten(runFolder: string): void {
    this.hasCalled = true;
    const now = this.isFrozen ? this.files : this.scan();
    // It may also have been someone's edit, so a verdict after a change of code stands for no later run.
    if (this.edits(now).some((file) => SCRIPT.test(file))) this.atStart = undefined;
    for (const file of this.differences(now)) this.written.add(file);
    this.save(runFolder);
  }

  /** Both sides of the verdict run afresh, so they may meet what was edited during the search. */
  private async takeInEdits(runFolder: string, context: CallContext): Promise<void> {
    const now = this.scan();
    const [edited, before] = [this.edits(now), new Map(this.hashes)];
    this.learnOccasionalWrites(now);
    this.files = now;
    await this.hash(edited);
    const changed = edited.filter((file) => this.hashes.get(file) !== before.get(file));
    this.save(runFolder);
    if (changed.length === 0) return;
    this.atStart = undefined;
    context.warn(
      `${listed(changed)} changed during the search. Both sides of the verdict meet the files as they are now.`,
    );
  }

  private async requireUnchanged(isInVerdict: boolean): Promise<void> {
    const { folder } = this.loaded;
    const changed = new Set<string>();
    for (const [file, hash] of this.named)
      if (!this.written.has(file) && (await hashOfFile(resolve(folder, file))) !== hash) changed.add(file);
    const areRead = changed.size > 0;
    for (const file of isInVerdict ? this.edits(this.scan()) : [])
      if ((await hashOfFile(join(folder, file), MOST_BYTES_HASHED)) !== this.hashes.get(file))
        changed.add(file);
    if (changed.size > 0) throw changedWhileRunning([...changed], this.loaded.task, areRead);
  }

  private get targets(): string[] {
    return Object.values(this.loaded.seed.targets).map(({ file }) => pathIn(this.loaded.folder, file));
  }

  private scan(): ProjectFiles {
    return projectFilesIn(this.loaded.folder, this.ignored);
  }

  private isIgnored(file: string): boolean {
    const places = this.ignored.map((name) => pathIn(this.loaded.folder, name));
    return places.some((place) => place === "" || `${file}/`.startsWith(`${place}/`));
  }

  private differences(now: ProjectFiles): string[] {
    const { stamps, isWhole } = this.files;
    const files = new Set([...stamps.keys(), ...now.stamps.keys()]);
    // Where not all are listed, one that comes or goes may only have crossed the limit.
    const isKnown = (file: string): boolean =>
      (isWhole && now.isWhole) || (stamps.has(file) && now.stamps.has(file));
    return [...files].filter((file) => stamps.get(file) !== now.stamps.get(file) && isKnown(file));
  }

  private edits(now: ProjectFiles): string[] {
    return this.differences(now).filter((file) => this.counts(file, !this.files.stamps.has(file)));
  }

  /** Whether a change of this file is someone's edit. Logs, reports and caches are not: they are new, or lie together. */
  private counts(file: string, isNew: boolean): boolean {
    if (this.written.has(file)) return false;
    const { targets } = this;
    const isLikeWritten = [...this.written].some(
      (one) => kindOf(one) === kindOf(file) && !targets.includes(one),
    );
    if (SCRIPT.test(file)) return !isNew || !isLikeWritten;
    return !isNew && !(isLikeWritten && file.includes("/"));
  }

  private async hash(files: readonly string[]): Promise<void> {
    for (const file of files) {
      const path = join(this.loaded.folder, file);
      // What we may not read, a command of ours can't either.
      const hash = await hashOfFile(path, MOST_BYTES_HASHED).catch(() => undefined);
      if (hash === undefined) this.hashes.delete(file);
      else this.hashes.set(file, hash);
    }
  }

  private save(runFolder: string): void {
    const saved = [...this.hashes, ...[...this.written].map((file) => [file, null] as const)];
    try {
      replaceFile(join(runFolder, PROJECT_FILES), JSON.stringify(Object.fromEntries(saved)));
    } catch (error) {
      throw new Outage(`The run can't be saved. ${messageOf(error)}`);
    }
  }
}

function kindOf(file: string): string {
  return `${posix.dirname(file)}/*${posix.extname(file)}`;
}
