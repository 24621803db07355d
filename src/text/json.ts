/** The value of a text that is JSON, else undefined. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A value is looked for from this many openings, which bounds the work on a long text. */
const MOST_STARTS = 50;

/** The JSON objects and arrays inside other text, such as a fence or a sentence, in their order. */
export function jsonValuesIn(text: string): unknown[] {
  const values: unknown[] = [];
  const openings = /[[{]/g;
  for (let tries = 0; tries < MOST_STARTS; tries++) {
    const start = openings.exec(text)?.index;
    if (start === undefined) break;
    const end = endOfValue(text, start);
    const value = parsedJson(text.slice(start, end));
    if (value === undefined) continue;
    values.push(value);
    openings.lastIndex = end;
  }
  return values;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The texts, numbers and booleans in a value, however deep they lie. */
export function leavesOf(value: unknown): unknown[] {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [value];
}

/** Where the bracket at `start` closes. Brackets inside strings don't count. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === "{" || character === "[")) depth++;
    else if (!inString && (character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return start;
}
