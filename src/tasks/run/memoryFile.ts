import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memorySchema, type Memory } from "../../engine/memory";
import type { RunState } from "../../record/state";

/** A search's memory, beside its journal. Two files take turns, since a crash may fall between it and the journal. */
export class MemoryFile {
  constructor(private readonly folder: string) {}

  /** Undefined if none fits the run. The search then starts with a fresh one, and loses no result. */
  read({ iterations }: RunState): Memory | undefined {
    const ended = iterations.filter(({ result }) => result).length;
    try {
      const memory = memorySchema.parse(JSON.parse(readFileSync(this.pathFor(ended), "utf8")));
      return memory.ended === ended ? memory : undefined;
    } catch {
      return undefined;
    }
  }

  write(memory: Memory): void {
    try {
      writeFileSync(this.pathFor(memory.ended), JSON.stringify(memory));
    } catch {
      // A full disk stops the journal too, which says so.
    }
  }

  private pathFor(ended: number): string {
    return join(this.folder, `memory-${ended % 2}.json`);
  }
}
