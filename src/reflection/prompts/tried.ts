import type { Attempt } from "../../engine/ports";
import { clip } from "../../text/clip";
import { counted } from "../../text/figures";
import { quoted } from "../../text/quote";
import type { Brief } from "../brief";
import { countsOf } from "./counts";

const KINDS_SHOWN = 6;

/** What each earlier version set out to do, and what came of it. */
export function triedPart(brief: Brief, tried: readonly Attempt[]): string {
  const lines = tried.flatMap(({ isParent, idea, characters, score, results }) => {
    const result =
      score === undefined
        ? "No score"
        : `${Number(score.toPrecision(3))} on ${counted(results.length, "row")}`;
    return [
      `- ${result}, with ${characters} characters${isParent ? " (the one above)" : ""}. ${clip(idea, 1000)}`,
      ...countsOf(brief, results)
        .slice(0, KINDS_SHOWN)
        .map((count) => `  - ${count}`),
    ];
  });
  return `These versions were tried, oldest first. Each has its mean score on the rows that versions are compared on, and its commonest mistakes there where they can be counted. A gap of two or three rows between versions is often chance, so draw no rule from one.\n${quoted("tried", lines.join("\n"))}`;
}
