import type { Revision } from "../../engine/ports";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import { withoutBlankEdges } from "../../text/lines";
import { paragraphs, quoted, tagNotIn, type Paragraph } from "../../text/quote";
import { kindOf, type Brief } from "../brief";
import { lengthLimit, natureOf, purpose, scoring } from "./parts";
import { rowsPart } from "./rows";
import { shorteningAdvice, shorteningAim } from "./shortening";
import { triedPart } from "./tried";

export interface ReflectionRequest {
  text: string;
  /** The tag that the reply is asked to put a whole text in. */
  tag: string;
  /** The rows that it shows, which it numbers from 1. */
  rows: readonly Row[];
}

/** About 2,000 tokens. Writing out a longer text to change a part of it is slow and dear, and invites slips. */
const LONG_TEXT = 8000;

const GUIDANCE: Record<Brief["kind"], string> = {
  prompt: [
    "Write a prompt that will score higher on new inputs of this kind. The model sees only its request, and none of this.",
    "- Find the few causes that explain most failures. Judge from the outputs how capable the model is, and write for that: a weak model follows plain, concrete rules and worked examples far better than abstractions or long lists of exceptions.",
    "- Spell out the exact form of the answer, and every fact and convention that the expected answers reveal and a newcomer could not guess.",
    "- Where the answer is one of a few, define each by what it means in ordinary life, with its typical wordings, and say how to tell apart those that get confused.",
    "- Write rules about kinds of input, never about the wording of one row. Cover the kinds that you would expect and don't see here.",
    "- Be as thorough as the task needs, and no longer: of two versions that score alike, the shorter is kept. Keep what already works, and everything that the author requires.",
    "- Only a few versions can be tried, and a small gain can't be told from chance. So mend all that you can at once.",
  ].join("\n"),
  text: "Work out what held the score down, and write a better version of the text. Keep what works.",
};

/** Only for a rewrite: the first one gains most where it is free to lay the prompt out anew. */
const BUILD_ON_IT =
  "- The prompt above is itself a rewrite. Keep its layout, its examples and its wording, and change only what its mistakes call for: a prompt that is built anew mostly loses what was gained.";

function examplesAdvice(mayBeRows: boolean): string {
  return `- Worked examples teach a format and its conventions best. Keep those that the prompt has unless they mislead or teach what the model gets right anyway${mayBeRows ? ", and add from these rows" : ""}. For each kind of case that goes wrong, write several of your own, as varied as the real inputs, and not a copy of the row that failed. Let the instruction have the last word, and not an example.`;
}

/**
 * @param fieldLength the most characters shown of any one input, output or diagnostic. The parent is never cut.
 * @param isShortOfRoom the model's replies have a limit, which one has reached
 */
export function revisionRequest(
  brief: Brief,
  revision: Revision,
  placeholders: readonly string[],
  fieldLength: number,
  isShortOfRoom = false,
): ReflectionRequest {
  const { parent, component, lastRefusal, tried = [], hints = [], shareToKeep } = revision;
  const current = withoutBlankEdges(parent[component] ?? "");
  const [kind, tag] = [kindOf(brief, component), tagNotIn(current, "proposal")];
  const { frozen, takesExamples = false } = brief.components?.[component] ?? {};
  const shown = rowsPart(brief, revision, fieldLength);
  const isCut = shareToKeep !== undefined;
  const forPrompt = [...(revision.isRewrite ? [BUILD_ON_IT] : []), examplesAdvice(takesExamples)];
  const advice = [GUIDANCE[kind], ...(kind === "prompt" ? forPrompt : [])].join("\n");
  const text = paragraphs(
    kind === "prompt"
      ? `${brief.taskModel ? `The model "${brief.taskModel}"` : "An assistant"} is given this prompt:`
      : "This text was scored by an evaluator:",
    quoted("current", current),
    natureOf(brief, component),
    Object.keys(parent).length > 1 && `It is the part named "${component}".`,
    ...Object.entries(parent).map(
      ([name, other]) =>
        name !== component && `It works with "${name}", which stays as it is:\n${quoted("context", other)}`,
    ),
    ...requestPart(brief, parent, component),
    ...purpose(brief),
    ...scoring(brief),
    ...shown.paragraphs,
    tried.length > 0 && triedPart(brief, revision, shown.rows),
    hints.length > 0 && `Its author advises:\n${quoted("advice", hints.join("\n"))}`,
    lastRefusal && `Your last proposal could not be used. ${lastRefusal}`,
    isCut && shorteningAim(kind, current, shareToKeep),
    brief.instructions ?? (isCut ? shorteningAdvice(kind) : advice),
    shown.rows.length > 0 && brief.rowText?.rule,
    placeholders.length > 0 &&
      `Keep these placeholders exactly as they are: ${placeholders.join(" ")}\nEach is filled anew for every input, so write nothing as if one row's value of it always held.`,
    frozen &&
      `These lines are frozen. Keep them exactly as they are:\n${quoted("frozen", frozen.join("\n"))}`,
    lengthLimit(brief, component),
    `First, between <diagnosis> and </diagnosis>, say in a few sentences ${isCut ? "what you will keep and what you will cut" : "what goes wrong and what you will change"}.`,
    shown.hasAnswers &&
      "Expected answers can be mistaken. Learn nothing from one that clearly is, and give the numbers of such rows, and nothing else, between <doubt> and </doubt>.",
    `Then give the whole new ${kind}, ready to use, between <${tag}> and </${tag}>.`,
    (isShortOfRoom || current.length > LONG_TEXT) &&
      !/<\/?(?:old|new)>/.test(current) &&
      "If most of it stays as it is, you may give only the changes in its place, each as <old>words that it has exactly once</old><new>what replaces them</new>.",
    isShortOfRoom &&
      "An earlier reply of yours ran out of room before its end, and all of it was lost. Make this one short.",
  );
  return { text, tag, rows: shown.rows };
}

/** All else that the model is sent, so that nothing is written against it. */
function requestPart({ requestOf }: Brief, parent: Components, component: string): Paragraph[] {
  if (!requestOf) return [];
  const { messages, options } = requestOf(parent);
  const own = parent[component]?.trim() ?? "";
  const turns = messages.map(
    ({ role, content }) => `[${role}]\n${own ? content.replace(own, "(the text above)").trim() : content}`,
  );
  const json = (name: string, value: unknown): string => quoted(name, JSON.stringify(value));
  return [
    `Each request to the model is made of these messages:\n${quoted("messages", turns.join("\n"))}`,
    options.tools && `It may call these tools:\n${json("tools", options.tools)}`,
    options.outputSchema && `Its output is held to this schema:\n${json("schema", options.outputSchema)}`,
  ];
}
