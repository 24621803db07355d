// Luck that depends only on what it is about, so that the order of calls changes nothing.

/** A 32-bit hash of numbers and texts. */
export function keyOf(...parts: (number | string)[]): number {
  let hash = 0x811c9dc5;
  for (const part of parts) {
    if (typeof part === "number") hash ^= part;
    else for (let at = 0; at < part.length; at++) hash = Math.imul(hash ^ part.charCodeAt(at), 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    hash = (hash ^ (hash >>> 16)) + 0x9e3779b9;
  }
  return hash >>> 0;
}

export function uniform(...parts: (number | string)[]): number {
  return (keyOf(...parts) + 0.5) / 2 ** 32;
}

export function normal(...parts: (number | string)[]): number {
  return Math.sqrt(-2 * Math.log(uniform(...parts, 1))) * Math.cos(2 * Math.PI * uniform(...parts, 2));
}

export function word(...parts: (number | string)[]): string {
  return keyOf(...parts)
    .toString(16)
    .padStart(8, "0");
}
