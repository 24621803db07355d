import {
  closeSync,
  createReadStream,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, Outage, Problem, problemInFile } from "../problem";
import { timedEventSchema, type RunEvent, type TimedEvent } from "../record/events";
import { reduce } from "../record/reduce";
import { EMPTY_STATE, type RunState } from "../record/state";
import { replaceFile } from "../replaceFile";
import { JOURNAL_FORMAT, migratedHeader, migratedEvent } from "./formats";
import { headerSchema, OTHER_WORK, type OtherWork, type RunHeader } from "./header";
import { lockRun } from "./lock";

export const JOURNAL_FILE = "journal.jsonl";
const NEWLINE = 0x0a;
/** Small enough that folding one never holds up the editor. */
const CHUNK_BYTES = 1 << 16;

export interface SavedRun {
  journal: Journal;
  state: RunState;
}

/** A run on disk: a header line with the format version, then one line for each event, only ever appended. */
export class Journal {
  /** Where each line ends, the header's first, so that one event can be read without the rest. */
  private readonly lineEnds: number[] = [];
  private writer?: { descriptor: number; unlock: () => void };

  private constructor(
    readonly folder: string,
    readonly header: RunHeader,
  ) {}

  static create(folder: string, header: RunHeader): Journal {
    const journal = new Journal(folder, header);
    const refusal = (cause: string): Problem =>
      new Problem("input", `A run can't be saved in ${folder}: ${cause}.`);
    let unlock: (() => void) | undefined;
    try {
      mkdirSync(folder, { recursive: true });
      unlock = lockRun(folder);
      if (existsSync(journal.file)) throw refusal("it already holds a run");
      // Whole or not at all: half a header would block the folder for good.
      journal.noteLine(Journal.replace(folder, header, []));
      journal.writer = { descriptor: openSync(journal.file, "a"), unlock };
    } catch (error) {
      unlock?.();
      throw error instanceof Problem ? error : refusal(messageOf(error));
    }
    return journal;
  }

  /** Writes a whole journal in one step, and returns its size. */
  static replace(folder: string, header: RunHeader, events: readonly TimedEvent[]): number {
    const bytes = Buffer.concat([{ format: JOURNAL_FORMAT, ...header }, ...events].map(lineOf));
    replaceFile(join(folder, JOURNAL_FILE), bytes);
    return bytes.length;
  }

  /** Throws unless it is a run, a staged result, or the kind of other work that is named. */
  static async load(folder: string, orWork?: OtherWork): Promise<SavedRun> {
    const saved = await Journal.loadAny(folder);
    const { work } = saved.journal.header;
    if (work && work !== orWork)
      throw new Problem("input", `${folder} holds ${OTHER_WORK[work]}, and no run.`);
    return saved;
  }

  static async loadAny(folder: string): Promise<SavedRun> {
    const file = join(folder, JOURNAL_FILE);
    let journal: Journal | undefined;
    await readLines(file, { start: 0, line: 1 }, (value, bytes) => {
      (journal = new Journal(folder, headerSchema.parse(migratedHeader(value, file)))).noteLine(bytes);
      return "enough";
    });
    if (!journal) throw problemInFile(file, undefined, "the run is empty.");
    return { journal, state: await journal.readOn(EMPTY_STATE) };
  }

  /** Folds in what has been written since the last reading. `state` must not be used again. */
  async readOn(state: RunState): Promise<RunState> {
    await readLines(this.file, { start: this.size, line: this.lineEnds.length + 1 }, (value, bytes) => {
      state = reduce(state, timedEventSchema.parse(migratedEvent(value)), true);
      this.noteLine(bytes);
    });
    // What was worked out from the state before is kept by its identity.
    return { ...state };
  }

  /** Goes through the events that have been read. */
  async replay(onEvent: (event: TimedEvent, position: number) => void): Promise<void> {
    let position = 0;
    await readLines(this.file, { start: this.lineEnds[0] ?? 0, line: 2 }, (value) => {
      if (position + 1 >= this.lineEnds.length) return "enough";
      onEvent(migratedEvent(value) as TimedEvent, position++);
      return undefined;
    });
  }

  /** Takes a loaded run over for writing, and drops a torn last line. */
  async reopen(): Promise<void> {
    const unlock = lockRun(this.folder);
    try {
      await readLines(this.file, { start: this.size, line: this.lineEnds.length + 1 }, () => {
        throw new Problem("input", `The run in ${this.folder} has just gone on elsewhere. Try again.`);
      });
      truncateSync(this.file, this.size);
      this.writer = { descriptor: openSync(this.file, "a"), unlock };
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** Synchronous, so that a result which was paid for is in the file before anything else happens. Throws an `Outage`. */
  append(event: TimedEvent): void {
    if (!this.writer) throw new Error("The journal is closed.");
    const line = lineOf(event);
    try {
      // The lock of a machine that slept may have been taken.
      if (fstatSync(this.writer.descriptor).size !== this.size)
        throw new Error("another process has written to it");
      writeFileSync(this.writer.descriptor, line);
    } catch (error) {
      throw new Outage(`The run can't be saved in ${this.folder}: ${messageOf(error)}.`);
    }
    this.noteLine(line.length);
  }

  close(): void {
    if (this.writer) closeSync(this.writer.descriptor);
    this.writer?.unlock();
    this.writer = undefined;
  }

  /** The event at a position that the run's state names. */
  async eventAt(position: number): Promise<RunEvent> {
    const [start, end] = this.lineEnds.slice(position, position + 2);
    if (start === undefined || end === undefined) throw new Error(`The run has no event ${position}.`);
    const file = await open(this.file);
    try {
      const { buffer } = await file.read({ buffer: Buffer.alloc(end - start), position: start });
      return timedEventSchema.parse(migratedEvent(JSON.parse(buffer.toString()))).event;
    } finally {
      await file.close();
    }
  }

  private get file(): string {
    return join(this.folder, JOURNAL_FILE);
  }

  private get size(): number {
    return this.lineEnds.at(-1) ?? 0;
  }

  private noteLine(bytes: number): void {
    this.lineEnds.push(this.size + bytes);
  }
}

function lineOf(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

/** Leaves out a last line with no line ending: a crash tore it. */
async function readLines(
  file: string,
  { start, line }: { start: number; line: number },
  onLine: (value: unknown, bytes: number) => "enough" | undefined,
): Promise<void> {
  let begun: Buffer[] = [];
  try {
    for await (const chunk of createReadStream(file, {
      start,
      highWaterMark: CHUNK_BYTES,
    }) as AsyncIterable<Buffer>) {
      let from = 0;
      for (
        let end = chunk.indexOf(NEWLINE);
        end >= 0;
        from = end + 1, end = chunk.indexOf(NEWLINE, from), line++
      ) {
        const whole =
          begun.length > 0 ? Buffer.concat([...begun, chunk.subarray(from, end)]) : chunk.subarray(from, end);
        begun = [];
        if (onLine(JSON.parse(whole.toString()), whole.length + 1)) return;
      }
      begun.push(chunk.subarray(from));
    }
  } catch (error) {
    if (error instanceof Problem) throw error;
    if (error instanceof SyntaxError || error instanceof z.ZodError)
      throw problemInFile(file, line, "this line of the run is damaged.");
    throw problemInFile(
      file,
      undefined,
      (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no run here." : messageOf(error),
    );
  }
}
