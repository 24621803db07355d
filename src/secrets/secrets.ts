import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { parse } from "dotenv";
import { envFileTexts } from "./envFiles";
import {
  isOrdinary,
  SECRET_NAME,
  secretsOfOutput,
  secretsOfSetting,
  secretsOfVariable,
  wordlikePasswordsIn,
} from "./secretValues";
import { inBase64, spellingsOf } from "./spellings";

type Span = [start: number, end: number];

/** A pattern has a limit of size, so a long value is looked for in parts. */
const PARTS = /[^]{1,1000}(?:[^]{1,100}$)?/gu;
/** With a digit among its letters, so much of a secret is not there by chance. */
const PIECE = /(?:\\[nrt])?([\w+/-]{8,})/g;
/** What a variable such as `USE_AUTH` holds. */
const A_SWITCH = /^(?:.{0,3}|true|false|none|null|[\s\\]*)$/i;
const BEFORE_A_VALUE = /([\w-]+)\\*["']?\s*[=:,]\s*b?\\*["']?$/;
/** A word also starts after an escape, a colour code, or the `-p` of a database's client. */
const WORD_START = String.raw`(?<=^|[^a-zA-Z]|\\[nrt]|(?:%(?:25)?|\\x|\\u00)[\da-fA-F]{2}|\dm|-p)`;

/** The secrets that a task's programs may print, and a way to take them out of a text. */
export class Secrets {
  private readonly anywhere: RegExp[];
  /** Those that are also ordinary words, which are secrets only after a secret's name. */
  private readonly afterAName: RegExp[];
  private readonly asWords: [password: string, RegExp][];
  private readonly joined: string;

  /** @param passwords ordinary words that are surely secrets, and so are hidden wherever they stand whole */
  constructor(values: readonly string[], passwords: readonly string[] = []) {
    const words = [...new Set(passwords)];
    this.asWords = words.map((word) => [
      word,
      new RegExp(`${WORD_START}${spellingsOf(word)}(?![a-zA-Z])`, "g"),
    ]);
    const all = [...new Set(values)].filter((value) => !A_SWITCH.test(value));
    const telling = all.filter((value) => !isOrdinary(value));
    this.anywhere = [
      ...telling,
      ...[...telling, ...words].flatMap(inBase64).filter(({ length }) => length >= 8),
    ]
      .flatMap((value) => value.match(PARTS) ?? [])
      .map((part) => new RegExp(spellingsOf(part), "g"));
    this.afterAName = all.filter(isOrdinary).map((word) => new RegExp(`${spellingsOf(word)}(?!\\w)`, "g"));
    // Beside its secret, an address or a JSON file holds names.
    this.joined = telling.filter((value) => !/:\/\/|^\{/.test(value)).join("\n");
  }

  /** @param settings commands and addresses, which may hold secrets of their own */
  static async of(
    folder: string,
    env: NodeJS.ProcessEnv,
    settings: readonly string[] = [],
  ): Promise<Secrets> {
    const files = await envFileTexts(folder);
    const variables = [env, ...files.map((text) => parse(text))].flatMap((one) => Object.entries(one));
    const values = [
      ...variables.flatMap(([name, value = ""]) =>
        isPath(value) ? [] : secretsOfVariable(name, value.trim()),
      ),
      // A file's own text too: readers differ on a `#` in a value, and a line may be commented out.
      ...[...files, ...settings].flatMap(secretsOfSetting),
    ];
    const passwords = [
      ...variables.flatMap(([name, value = ""]) => wordlikePasswordsIn(value.trim(), name)),
      ...[...files, ...settings].flatMap((text) => wordlikePasswordsIn(text)),
    ];
    return new Secrets(
      values.filter((value) => !isPath(value)),
      passwords,
    );
  }

  /** @param isGiven whether a value that looks like a key, or a password that is a word, is the task's own data, and so stays */
  hiddenIn(text: string, isGiven: (value: string) => boolean = () => false): string {
    const found = [...new Set(secretsOfOutput(text))].filter((value) => !isGiven(value));
    const spans = [
      ...this.anywhere.flatMap((pattern) => spansOf(pattern, text)),
      ...this.afterAName.flatMap((pattern) => spansOf(pattern, text)).filter(([at]) => followsName(text, at)),
      ...this.asWords.flatMap(([word, pattern]) => (isGiven(word) ? [] : spansOf(pattern, text))),
      ...found.flatMap((value) => placesOf(value, text)),
      ...this.piecesIn(text),
    ];
    let [shown, reached] = ["", 0];
    for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
      if (start > reached || shown === "") shown += `${text.slice(reached, start)}[key]`;
      reached = Math.max(reached, end);
    }
    return shown + text.slice(reached);
  }

  /** What is left of a secret that was cut short, by us or by a test runner, or wrapped over lines. */
  private piecesIn(text: string): Span[] {
    return [...text.matchAll(PIECE)].flatMap(({ 0: whole, 1: piece = "", index }): Span[] => {
      const end = index + whole.length;
      const isPiece = /\d/.test(piece) && /[a-z]/i.test(piece) && this.joined.includes(piece);
      return isPiece ? [[end - piece.length, end]] : [];
    });
  }
}

/** As in `PWD` and `SSH_AUTH_SOCK`. */
function isPath(value: string): boolean {
  return isAbsolute(value) && existsSync(value);
}

function spansOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => [index, index + found.length]);
}

/** An ordinary word was found as the password of a URL, and is hidden only there. */
function placesOf(value: string, text: string): Span[] {
  const [sought, margin] = isOrdinary(value) ? [`:${value}@`, 1] : [value, 0];
  const spans: Span[] = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length))
    spans.push([at + margin, at + margin + value.length]);
  return spans;
}

function followsName(text: string, at: number): boolean {
  const [, name = ""] = BEFORE_A_VALUE.exec(text.slice(Math.max(0, at - 80), at)) ?? [];
  return SECRET_NAME.test(name);
}
