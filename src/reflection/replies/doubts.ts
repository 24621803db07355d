/** The rows that a reply doubts, by their numbers from 1 to `count`. */
export function doubtedNumbers(doubted: string, count: number): number[] {
  // A model may number its list and add its reasons, and a number in those names no row.
  const lists = doubted
    .replace(/\([^()]*\)|^[ \t]*\d+[.)](?=\W*rows?\b)/gim, "")
    .match(/(?:^|;|\.(?= +rows?\b))(?:^[ \t]*-|[\d \t,&#*[\]]|(?<=\d)[–-](?=\d)|\b(?:rows?|and)\b)+/gim);
  const all = Array.from({ length: count }, (_, at) => at + 1);
  const named = [...(lists ?? []).join(" ").matchAll(/(\d+)(?:[–-](\d+))?/g)].flatMap(
    ([, first, last = first]) => all.filter((number) => number >= Number(first) && number <= Number(last)),
  );
  return [...new Set(named)];
}
