import { hash } from "node:crypto";

/** Saved runs and splits hold these, so it must not change. */
export function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 16);
}
