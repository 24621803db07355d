import { cellOf } from "../../datasets/columns";
import type { Revision } from "../../engine/ports";
import type { Row } from "../../record/row";
import { clip } from "../../text/clip";
import { counted } from "../../text/figures";
import { quoted } from "../../text/quote";
import type { Brief } from "../brief";
import { countsOf } from "./counts";

const KINDS_SHOWN = 6;

/**
 * What each earlier version set out to do, and what came of it.
 * @param shown the rows that the request holds, in the order of their numbers
 */
export function triedPart(brief: Brief, { tried = [], parent }: Revision, shown: readonly Row[]): string {
  // The keys of a JSON answer may be its row's own text, so only those that the request holds anyway are named.
  const answers = shown.map((row) => brief.columns && cellOf(row, brief.columns.expected));
  const known = [...Object.values(parent), ...answers].join("\n");
  const lines = tried.flatMap(({ isParent, idea, characters, score, results, broken }) => {
    const result =
      score === undefined
        ? "No score"
        : `${Number(score.toPrecision(3))} on ${counted(results.length, "row")}`;
    const breaks = broken.map(({ row, outcome: { output } }) => {
      const name = shown.includes(row) ? `row ${shown.indexOf(row) + 1}` : "a row that must pass";
      return `It was thrown away, and did worse on ${name}${output ? `, where it gave: ${clip(output, 300)}` : "."}`;
    });
    const faults = [...breaks, ...countsOf(brief, results, (field) => known.includes(field))];
    return [
      `- ${result}, with ${characters} characters${isParent ? " (the one above)" : ""}. ${clip(idea, 1000)}`,
      ...faults.slice(0, KINDS_SHOWN).map((fault) => `  - ${fault}`),
    ];
  });
  return `These versions were tried, oldest first. Each has its mean score on the rows that versions are compared on, and its commonest mistakes there where they can be counted. A gap of two or three rows between versions is often chance, so draw no rule from one.\n${quoted("tried", lines.join("\n"))}`;
}
