import { createHash } from "node:crypto";

// Secrets for tests are built as they run, so that no scanner takes one for real.

/** Up to 80 letters and digits, the same for the same name. */
export function madeUp(name: string, length: number): string {
  const noise = createHash("sha512").update(name).digest("base64").replace(/\W/g, "x");
  return `${noise.slice(0, length - 2)}7q`;
}

export function urlWith(scheme: string, user: string, password: string): string {
  return `${scheme}://${[user, password].join(":")}@db.invalid/app`;
}
