/** The line that an offset is on, counted from 0. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}

export function timesIn(text: string, part: string): number {
  return text.split(part).length - 1;
}

/** The first line keeps its indentation. */
export function withoutBlankEdges(text: string): string {
  return text.replace(/^(?:[ \t]*\n)+/, "").trimEnd();
}
