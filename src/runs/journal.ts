import { closeSync, createReadStream, mkdirSync, openSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { timedEventSchema, type RunEvent, type TimedEvent } from "../engine/events";
import { reduce } from "../engine/reduce";
import { EMPTY_STATE, type RunState } from "../engine/state";
import { messageOf, Problem, problemInFile } from "../problem";
import { targetSchema } from "../targets/target";

const FORMAT = 1;
export const JOURNAL_FILE = "journal.jsonl";
const NEWLINE = 0x0a;

const headerSchema = z.object({
  task: z.string().optional(),
  objective: z.string().optional(),
  /** By component. A seed that came from no file has none. */
  targets: z.record(z.string(), targetSchema),
  taskModel: z.string().optional(),
  reflectionModel: z.string(),
  randomSeed: z.number(),
  /** The name of the file in `.gepa/splits` that records its sealed rows. */
  split: z
    .string()
    .regex(/^[\w-]+\.json$/)
    .optional(),
});

/** What a run was about. It describes and never directs: nothing in it chooses a command or an endpoint. */
export type RunHeader = z.infer<typeof headerSchema>;

/** A run on disk: a header line with the format version, then one line for each event, only ever appended. */
export class Journal {
  /** Where each line ends, the header's first, so that one event can be read without the rest. */
  private readonly lineEnds: number[] = [];
  private descriptor?: number;

  private constructor(
    readonly folder: string,
    readonly header: RunHeader,
  ) {}

  static create(folder: string, header: RunHeader): Journal {
    const journal = new Journal(folder, header);
    try {
      mkdirSync(folder, { recursive: true });
      journal.descriptor = openSync(join(folder, JOURNAL_FILE), "ax");
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      const cause = code === "EEXIST" && syscall === "open" ? "it already holds a run" : messageOf(error);
      throw new Problem("input", `A run can't be saved in ${folder}: ${cause}.`);
    }
    journal.writeLine({ format: FORMAT, ...header });
    return journal;
  }

  static async load(folder: string): Promise<{ journal: Journal; state: RunState }> {
    const file = join(folder, JOURNAL_FILE);
    let journal: Journal | undefined;
    let state = EMPTY_STATE;
    try {
      for await (const line of wholeLines(file)) {
        const value: unknown = JSON.parse(line.toString());
        if (journal) state = reduce(state, timedEventSchema.parse(value));
        journal ??= new Journal(folder, headerOf(value, file));
        journal.noteLine(line.length + 1);
      }
    } catch (error) {
      if (error instanceof Problem) throw error;
      if (!(error instanceof SyntaxError || error instanceof z.ZodError))
        throw problemInFile(file, undefined, messageOf(error));
      throw problemInFile(file, (journal?.lineEnds.length ?? 0) + 1, "this line of the run is damaged.");
    }
    if (!journal) throw problemInFile(file, undefined, "the run is empty.");
    return { journal, state };
  }

  /** Synchronous, so that a result which was paid for is in the file before anything else happens. */
  append(event: TimedEvent): void {
    this.writeLine(event);
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** The event at a position that the run's state names. */
  async eventAt(position: number): Promise<RunEvent> {
    const [start, end] = this.lineEnds.slice(position, position + 2);
    if (start === undefined || end === undefined) throw new Error(`The run has no event ${position}.`);
    const file = await open(join(this.folder, JOURNAL_FILE));
    try {
      const { buffer } = await file.read({ buffer: Buffer.alloc(end - start), position: start });
      return timedEventSchema.parse(JSON.parse(buffer.toString())).event;
    } finally {
      await file.close();
    }
  }

  private writeLine(value: object): void {
    if (this.descriptor === undefined) throw new Error("The journal is closed.");
    const line = Buffer.from(`${JSON.stringify(value)}\n`);
    writeFileSync(this.descriptor, line);
    this.noteLine(line.length);
  }

  private noteLine(bytes: number): void {
    this.lineEnds.push((this.lineEnds.at(-1) ?? 0) + bytes);
  }
}

function headerOf(value: unknown, file: string): RunHeader {
  const { format } = z.object({ format: z.number() }).parse(value);
  if (format > FORMAT)
    throw problemInFile(
      file,
      undefined,
      `a newer version saved this run (format ${format}). Update to open it.`,
    );
  return headerSchema.parse(value);
}

/** Leaves out a last line with no line ending: a crash tore it. */
async function* wholeLines(file: string): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield rest.subarray(0, end);
      rest = rest.subarray(end + 1);
    }
  }
}
