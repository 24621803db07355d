import * as z from "zod";
import { problemInFile } from "../problem";

/** Throws if a later release wrote it. */
export function requireKnownFormat(value: unknown, known: number, file: string, kind: "run" | "split"): void {
  const { format } = z.object({ format: z.number() }).parse(value);
  if (format > known)
    throw problemInFile(
      file,
      undefined,
      `a newer version saved this ${kind} (format ${format}). Update to open it.`,
    );
}
