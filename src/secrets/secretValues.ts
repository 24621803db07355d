import { keysIn } from "./keyShapes";

/** The part of a name that says that it holds a secret. The short ones must be words: `PATH` holds none. */
export const SECRET_NAME =
  /key|token(?!s|iz)|secret|passw|passphrase|credential|(?<![a-z])(?:pass|pwd?|pat|dsn|auth|authorization|cookie|salt|sig|signature|webhook)(?![a-z])|pass$/i;

/** `NAME=value`, as in a query, a connection string, JSON, a header or a command. It is bounded, as a log may be long. */
const PAIR =
  /(?<![\w-])([\w-]{1,64})\\?["']?[ \t]{0,3}[=:][ \t]{0,3}(?=\\?["']?(?:(?:Bearer|Basic|Token) )?([^\s"'&;,\\]{1,4096}))/g;
const USER_OF_URL = /:\/\/([^\s:/@"']{0,256})(?::([^\s/"]{1,256}))?@/g;

/** The secrets that a variable holds: its whole value, parts of it, or none. */
export function secretsOfVariable(name: string, value: string): string[] {
  const isWhole = SECRET_NAME.test(name) || (/^[\w+/=.~-]+$/.test(value) && looksRandom(value));
  const [, afterScheme] = /^(?:Bearer|Basic|Token) (.+)/.exec(value) ?? [];
  // A webhook's secret is a part of its path.
  const inPath = /^\w+:\/\//.test(value) ? value.split(/[/?&=:@.]/).filter(looksRandom) : [];
  return [...(isWhole ? [afterScheme ?? value] : []), ...inPath, ...secretsOfSetting(value)];
}

/** Those in a text of settings, where a name like a secret's is proof enough. */
export function secretsOfSetting(text: string): string[] {
  return [...keysIn(text), ...inUrls(text), ...namedIn(text)];
}

/** Those in any text, where a `key` may as well be a dictionary's. */
export function secretsOfOutput(text: string): string[] {
  return [...keysIn(text), ...inUrls(text), ...namedIn(text).filter(looksRandom)];
}

/** It could stand in any text, as `postgres` or `4096` could. */
export function isOrdinary(value: string): boolean {
  return value.length < 6 || /^(?:[a-z _.-]{1,15}|[\d.]{1,7})$/i.test(value);
}

/** A long run of letters and digits, or a UUID. Names, of models too, break theirs up. */
function looksRandom(value: string): boolean {
  const runs = value.match(/[a-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi) ?? [];
  return runs.some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

function inUrls(text: string): string[] {
  return [...text.matchAll(USER_OF_URL)].flatMap(([, user = "", password]) => [
    ...(looksRandom(user) ? [user] : []),
    ...(password === undefined ? [] : [password, unescaped(password)]),
  ]);
}

function namedIn(text: string): string[] {
  return [...text.matchAll(PAIR)].flatMap(([, name = "", value = ""]) =>
    SECRET_NAME.test(name) ? [value, unescaped(value)] : [],
  );
}

function unescaped(part: string): string {
  if (!part.includes("%")) return part;
  return new URLSearchParams(`=${part.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? part;
}
