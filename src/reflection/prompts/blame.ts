import type { Suspicion } from "../../engine/ports";
import type { Proposal } from "../../record/events";
import { withoutBlankEdges } from "../../text/lines";
import { paragraphs, quoted } from "../../text/quote";
import type { Brief } from "../brief";
import { purpose } from "./parts";
import { rowsPart } from "./rows";

/** A fault shows in a few failures as well as in many, and the rewrite that follows is shown them all. */
const FAILURES_SHOWN = 6;

/** Asks which of a program's prompts its failures come from. */
export function blameRequest(
  brief: Brief,
  { parent, suspects, failures, tried, hints }: Suspicion,
  fieldLength: number,
): string {
  const traces = failures.slice(0, FAILURES_SHOWN);
  const shown = rowsPart({ ...brief, mustPass: [] }, { parent, component: "", traces }, fieldLength);
  const rewrites = tried.map(({ component, gain }) => `- "${component}": ${Number(gain.toPrecision(2))}`);
  return paragraphs(
    "A program uses these prompts. One of them will be rewritten, to mend the failures below.",
    ...suspects.map(
      (name) => `The prompt "${name}":\n${quoted("prompt", withoutBlankEdges(parent[name] ?? ""))}`,
    ),
    ...purpose(brief),
    ...shown.paragraphs,
    rewrites.length > 0 &&
      `These rewrites were tried, each with what it added to the mean score. Where they gained nothing, the fault may lie in another prompt:\n${rewrites.join("\n")}`,
    hints.length > 0 && `Its author advises:\n${quoted("advice", hints.join("\n"))}`,
    "Find where each failure begins. A step that did its job on bad input is not at fault: the step that gave it that input is.",
    `Say in a few sentences what goes wrong. Then, between <fault> and </fault>, give the name of the one prompt whose rewrite would mend the most: ${suspects.join(", ")}.`,
  );
}

/** Its `text` is the name. */
export function blamedIn(reply: string, suspects: readonly string[]): Proposal {
  const said = [...reply.matchAll(/<fault>([^<]*)<\/fault>/gi)]
    .at(-1)?.[1]
    ?.replace(/^[\s"'`*]+|[\s"'`*.]+$/g, "");
  const name =
    suspects.find((one) => one === said) ?? suspects.find((one) => one.toLowerCase() === said?.toLowerCase());
  return name === undefined ? { refusal: "The reply named none of the prompts." } : { text: name };
}
