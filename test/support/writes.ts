import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

export interface Write {
  kind: "writeFileSync" | "renameSync" | "rmSync";
  /** A path, or the descriptor of an open file. */
  file: string | number;
  content?: string | Uint8Array;
}

/** Calls `before` ahead of each change to the disk, until the result is called. Its own changes don't count. */
export function watchWrites(before: (write: Write) => void): () => void {
  const real = { writeFileSync: fs.writeFileSync, renameSync: fs.renameSync, rmSync: fs.rmSync };
  let isInside = false;
  for (const [kind, write] of Object.entries<(...args: never[]) => unknown>(real))
    fs[kind] = (...args: never[]) => {
      if (isInside) return write(...args);
      isInside = true;
      try {
        const content = kind === "writeFileSync" ? args[1] : undefined;
        before({ kind: kind as Write["kind"], file: args[0], content });
        return write(...args);
      } finally {
        isInside = false;
      }
    };
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, real);
    syncBuiltinESMExports();
  };
}
