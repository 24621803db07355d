import { parse } from "shell-quote";

export const SCRIPT = /\.(?:py|[cm]?[jt]s|(?:ba|z)?sh|rb|go|rs|pl|php|r|jl|lua|java|jar|ps1|bat|cmd)$/i;
/** No command holds it. It takes the place of the backslash, which on Windows is part of a path. */
const ESCAPE = "\0";

/** A command's program and its scripts. Any other file may be one that it writes, such as a log. */
export function scriptsIn(command: string): string[] {
  return namesIn(command).filter((word, at) => at === 0 || SCRIPT.test(word));
}

/** Every word of a command that could name a file. */
export function namesIn(command: string): string[] {
  // The spaces part `--flag=value`. Inside quotes they part nothing, and are taken out again.
  return wordsOf(command.replaceAll("=", " = "))
    .filter((word) => word !== "=")
    .map((word) => word.replaceAll(" = ", "="));
}

/** The program that a command starts with, unless it takes a shell to tell: a variable, a redirection, a function. */
export function plainProgramOf(command: string): string | undefined {
  const [first = ""] = wordsOf(command);
  const standsAlone = command.trimStart().charAt(first.length).trim() === "";
  return /^[\w./\\+-]+$/.test(first) && command.trimStart().startsWith(first) && standsAlone
    ? first
    : undefined;
}

/** Without their quotes, and otherwise as they are written: `$` and `#` are escaped, as only the shell knows its rules. */
function wordsOf(command: string): string[] {
  return parse(command.replace(/[$#]/g, `${ESCAPE}$&`), {}, { escape: ESCAPE })
    .flatMap((entry) => (typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : []))
    .map((word) => word.replaceAll(ESCAPE, ""));
}
