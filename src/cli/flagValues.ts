import { InvalidArgumentError } from "commander";
import { parsedJson } from "../text/json";

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a whole number from ${least}${value > most ? ` to ${most}` : " up"}.`,
    );
  };
}

export function numberUpTo(most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value > 0 && value <= most) return value;
    throw new InvalidArgumentError(
      value > most ? `It must be at most ${most}.` : "It must be a number above 0.",
    );
  };
}

export function numberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() !== "" && Number.isFinite(value) && value >= least) return value;
    throw new InvalidArgumentError(`It must be a number${least > -Infinity ? ` from ${least} up` : ""}.`);
  };
}

export function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("It must be a URL that starts with http:// or https://.");
}

export function withPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=([^]*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as name=value.");
  return { ...pairs, [name]: value };
}

export function withItem(text: string, items: string[] = []): string[] {
  return [...items, text];
}

export function withJson(text: string, items: unknown[] = []): unknown[] {
  const value = parsedJson(text);
  if (value === undefined) throw new InvalidArgumentError("It must be JSON.");
  return [...items, value];
}
