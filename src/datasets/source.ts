import type { Json } from "../record/row";
import type { Reading } from "./columns";

/** Reads one format. It throws a `Problem` for what it can't read, and warns of what it had to assume. */
export type Reader = (source: Source) => Entry[] | Promise<Entry[]>;

export interface Source {
  file: string;
  /** Every line ends in `\n` alone. Empty for a workbook. It throws a `Problem` if the bytes are not text. */
  readonly text: string;
  bytes: Uint8Array;
  columns: Reading;
  warn: (line: number, cause: string) => void;
  /** The files that a path in this one names, which may be a pattern with `*` or `**`. */
  linked(path: string, line: number): Promise<Source[]>;
  /** The file that a `$ref` in this one names: beside it, or else from the top of the workspace. */
  referred(path: string, line: number): Promise<Source>;
  /** Its entries, by its extension. */
  entries(): Promise<Entry[]>;
}

/** A row before it has an id. */
export interface Entry {
  value: Json;
  line: number;
  /** Where it is not the dataset's own. */
  file?: string;
}
