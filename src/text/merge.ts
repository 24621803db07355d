import { hunksBetween, withHunks, type Hunk } from "./lineDiff";

/**
 * Joins two sets of changes to one text, by lines and within a line by sentences. Insertions at one place are
 * both kept. Undefined where the two sides changed the same words in different ways.
 */
export function mergeTexts(base: string, ours: string, theirs: string): string | undefined {
  return mergeParts(base.split("\n"), ours.split("\n"), theirs.split("\n"), mergeSentences)?.join("\n");
}

type Parts = readonly string[];
type Finer = (base: Parts, ours: Parts, theirs: Parts) => Parts | undefined;

function mergeParts(base: Parts, ours: Parts, theirs: Parts, finer?: Finer): string[] | undefined {
  const ourHunks = hunksBetween(base, ours);
  const merged = [...ourHunks];
  for (const hunk of hunksBetween(base, theirs)) {
    if (ourHunks.some((other) => sameHunk(hunk, other))) continue;
    const [clash, another] = ourHunks.filter((other) => clashes(hunk, other));
    if (!clash) {
      merged.push(hunk);
      continue;
    }
    if (another || clash.start !== hunk.start || clash.end !== hunk.end) return undefined;
    const lines = finer?.(base.slice(hunk.start, hunk.end), clash.lines, hunk.lines);
    if (!lines) return undefined;
    merged[ourHunks.indexOf(clash)] = { ...clash, lines };
  }
  return withHunks(base, withoutOverlaps(merged));
}

function mergeSentences(base: Parts, ours: Parts, theirs: Parts): Parts | undefined {
  // The space stays with the sentence after it, so that one added at the end changes none before it.
  const sentences = (lines: Parts): string[] =>
    lines.join("\n").split(/(?<=[.!?])(?=\s)|(?<=[。！？])|(?=\n)/);
  return mergeParts(sentences(base), sentences(ours), sentences(theirs))?.join("").split("\n");
}

/** Both put something else in place of the same part. */
function clashes(one: Hunk, other: Hunk): boolean {
  const shared = Math.min(one.end, other.end) - Math.max(one.start, other.start);
  return shared > 0 && one.lines.length > 0 && other.lines.length > 0;
}

function sameHunk(one: Hunk, other: Hunk): boolean {
  return (
    one.start === other.start && one.end === other.end && one.lines.join("\n") === other.lines.join("\n")
  );
}

/** Where both sides removed a part, the first removes it. */
function withoutOverlaps(hunks: readonly Hunk[]): Hunk[] {
  let reached = 0;
  return hunks
    .toSorted((one, other) => one.start - other.start || one.end - other.end)
    .map(({ start, end, lines }) => {
      const from = Math.max(start, reached);
      reached = Math.max(end, reached);
      return { start: from, end: reached, lines };
    });
}
