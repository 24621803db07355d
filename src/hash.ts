import { createHash } from "node:crypto";

/** Saved runs and splits hold these, so it must not change. */
export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
