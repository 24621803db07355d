import * as z from "zod";

export type Ranges = Record<string, [lowest: number, highest: number]>;

const WHOLE_NUMBERS = /^(?:top_?k|seed|n)$|tokens$/i;

/** Why a text can't stand for generation settings, if it can't. */
export function settingsFault(text: string, ranges: Ranges): string | undefined {
  const settings = settingsIn(text);
  const names = Object.keys(ranges);
  if (!settings || Object.keys(settings).sort().join() !== names.toSorted().join())
    return `must be a JSON object with exactly these numbers: ${names.join(", ")}`;
  for (const [name, [lowest, highest]] of Object.entries(ranges)) {
    const value = settings[name] ?? NaN;
    if (value < lowest || value > highest)
      return `has ${name} at ${value}, outside its range of ${lowest} to ${highest}`;
    if (WHOLE_NUMBERS.test(name) && !Number.isInteger(value))
      return `has ${name} at ${value}, which is not a whole number`;
  }
  return undefined;
}

/** One setting to a line, in the order of the ranges, so that each is a hunk of its own. */
export function tidySettings(text: string, ranges: Ranges): string {
  const settings = settingsIn(text);
  return settings ? JSON.stringify(settings, [...Object.keys(ranges), ...Object.keys(settings)], 2) : text;
}

export function settingsIn(text: string): Record<string, number> | undefined {
  try {
    return z.record(z.string(), z.number()).parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
