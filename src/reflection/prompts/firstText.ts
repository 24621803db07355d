import type { Components } from "../../record/events";
import { clip } from "../../text/clip";
import { paragraphs, quoted } from "../../text/quote";
import { kindOf, type Brief } from "../brief";
import { lengthLimit, natureOf, purpose } from "./parts";
import type { ReflectionRequest } from "./revision";

const RESEARCHED_LENGTH = 8000;

export function draftRequest(
  brief: Brief,
  component: string,
  lastRefusal: string | undefined,
): ReflectionRequest {
  const kind = kindOf(brief, component);
  const text = paragraphs(
    kind === "prompt"
      ? "Write a prompt for an assistant, which will see it and then one input."
      : "Write a text that an evaluator will score.",
    natureOf(brief, component),
    Object.keys(brief.components ?? {}).length > 1 &&
      `It is one of several parts, and is named "${component}".`,
    ...purpose(brief),
    lastRefusal && `Your last draft could not be used. ${lastRefusal}`,
    lengthLimit(brief, component),
    `Reply with the whole new ${kind}, ready to use, between <proposal> and </proposal>.`,
  );
  return { text, tag: "proposal", rows: [] };
}

/** It holds no row, since its words may end up in a search engine. */
export function researchRequest(brief: Brief, seed: Components): string {
  const text = Object.values(seed).join("\n\n").trim();
  return paragraphs(
    `A ${brief.kind} is about to be ${text ? "improved" : "written"}.`,
    text && quoted("current", clip(text, RESEARCHED_LENGTH)),
    ...purpose(brief),
    "Search the web for facts, conventions and known methods that would help with it. Reply with notes of at most 400 words, and cite your sources. Do not write the text itself.",
  );
}
