/** On one line, with no markup. A joiner after @ and # keeps GitHub from calling people and issues. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|~&$!]|:(?=\/\/)/g, "\\$&")
    .replace(/[@#]/g, "$&\u2060");
}

export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Its first line is the heading. */
export function table([heading = [], ...lines]: readonly (readonly string[])[]): string {
  const lineOf = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [heading.map(plain), heading.map(() => "---"), ...lines.map((cells) => cells.map(plain))]
    .map(lineOf)
    .join("\n");
}
