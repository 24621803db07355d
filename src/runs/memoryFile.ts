import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memorySchema, type Memory } from "../engine/memory";
import type { RunState } from "../engine/state";
import { parsedJson } from "../text/json";

/** A search's memory, beside its journal. It holds the last two, since a crash may fall between this file and that. */
export class MemoryFile {
  private readonly path: string;
  private last = "";

  constructor(folder: string) {
    this.path = join(folder, "memory.jsonl");
  }

  /** Undefined if none fits the run. The search then starts with a fresh one, and loses no result. */
  read({ iterations }: RunState): Memory | undefined {
    const ended = iterations.filter(({ result }) => result).length;
    try {
      const saved = readFileSync(this.path, "utf8")
        .split("\n")
        .map((line) => memorySchema.safeParse(parsedJson(line)).data);
      return saved.findLast((memory) => memory?.ended === ended);
    } catch {
      return undefined;
    }
  }

  write(memory: Memory): void {
    const line = `${JSON.stringify(memory)}\n`;
    try {
      writeFileSync(`${this.path}.tmp`, this.last + line);
      renameSync(`${this.path}.tmp`, this.path);
      this.last = line;
    } catch {
      // A full disk stops the journal too, which says so.
    }
  }
}
