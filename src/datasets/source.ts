import type { Json } from "../engine/row";
import type { Columns } from "./columns";

/** Reads one format. It throws a `Problem` for what it can't read, and warns of what it had to assume. */
export type Reader = (source: Source) => Entry[];

export interface Source {
  file: string;
  /** Every line ends in `\n` alone. */
  text: string;
  columns: Columns;
  warn: (line: number, cause: string) => void;
}

/** A row before it has an id. */
export interface Entry {
  value: Json;
  line: number;
}
