import { keysIn } from "./keyShapes";

/** The part of a name that says that it holds a secret. The short ones must be words: `PATH` holds none. */
export const SECRET_NAME =
  /key|token(?!s|iz)|secret|passw|passphrase|credential|(?<![a-z])(?:pass|pwd?|pat|dsn|auth|authorization|cookie|salt|sig|signature|webhook)(?![a-z])|pass$/i;

/** Unlike `SORT_KEY` or `USE_AUTH`, such a name holds nothing but a secret. */
const PASSWORD_NAME =
  /passw|passphrase|secret|token(?!s|iz)|credential|(?:api|access|private|master|signing|encryption)[_-]?key|(?<![a-z])(?:pass|pwd?|pat)(?![a-z])|pass$/i;
/** As in `TOKEN_TYPE`. */
const ABOUT_A_SECRET = /(?:type|name|file|path|dir|header|field|mode|provider|store|backend|helper)$/i;
/** What servers and templates come with. They guard nothing, and programs print them as words. */
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|password|changeme|changeit|rabbitmq|minioadmin|keycloak|cassandra|localhost|development|placeholder|required|optional|disabled|undefined)$/i;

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

/** The passwords in a variable's value, or with no name in a text of settings, that only look like words. */
export function wordlikePasswordsIn(text: string, name = ""): string[] {
  return [...(isPasswordName(name) ? [text] : []), ...inUrls(text), ...namedIn(text, isPasswordName)].filter(
    (value) => value.length >= 8 && isOrdinary(value) && !STOCK_PASSWORD.test(value),
  );
}

function isPasswordName(name: string): boolean {
  return PASSWORD_NAME.test(name) && !ABOUT_A_SECRET.test(name);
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

function namedIn(text: string, isSought = (name: string) => SECRET_NAME.test(name)): string[] {
  return [...text.matchAll(PAIR)].flatMap(([, name = "", value = ""]) =>
    isSought(name) ? [value, unescaped(value)] : [],
  );
}

function unescaped(part: string): string {
  if (!part.includes("%")) return part;
  return new URLSearchParams(`=${part.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? part;
}
