import type { FileHunk, FileReview } from "./fileReview";
import type { Side } from "./review";

/** What Accept All takes: the clean hunks, less any half of a move whose other half can't be taken. */
export function safeHunks(review: FileReview): FileHunk[] {
  const { cleanHunks } = review;
  if (review.faultOf(cleanHunks) === undefined) return cleanHunks;
  const safe: FileHunk[] = [];
  for (const hunk of cleanHunks) if (review.faultOf([...safe, hunk]) === undefined) safe.push(hunk);
  return safe;
}

/** The other hunks without which this one would break the prompt. None if even all of them can't mend it. */
export function partnersOf(review: FileReview, hunk: FileHunk, side: Side): FileHunk[] {
  const isSafe = (others: readonly FileHunk[]): boolean =>
    review.faultOf([hunk, ...others], side) === undefined;
  const others = review.cleanHunks.filter((other) => other !== hunk);
  if (!isSafe(others)) return [];
  return others.reduce((needed, other) => {
    const without = needed.filter((one) => one !== other);
    return isSafe(without) ? without : needed;
  }, others);
}
