import type { Revision, Trace } from "../engine/ports";
import { fieldsOf } from "../engine/row";
import { clip } from "../text/clip";

/** What the reflection model is told of the task. */
export interface Brief {
  /** A prompt instructs a model. Any other text is itself what the evaluator scores. */
  kind: "prompt" | "text";
  objective?: string;
  background?: string;
}

export interface ReflectionRequest {
  text: string;
  /** The tag that the reply is asked to put its proposal in. */
  tag: string;
}

/** @param fieldLength the most characters shown of any one input, output or diagnostic. The parent is never cut. */
export function revisionRequest(
  brief: Brief,
  revision: Revision,
  placeholders: readonly string[],
  fieldLength: number,
): ReflectionRequest {
  const { parent, component, traces, lastRefusal } = revision;
  const current = parent[component] ?? "";
  const tag = tagNotIn(current, "proposal");
  const isPrompt = brief.kind === "prompt";
  const text = paragraphs(
    isPrompt ? "An assistant was given this prompt:" : "This text was scored by an evaluator:",
    quoted("current", current.trim()),
    ...Object.entries(parent).map(
      ([name, other]) =>
        name !== component && `It works with "${name}", which stays as it is:\n${quoted("context", other)}`,
    ),
    ...purpose(brief),
    "These are its results. A higher score is better.",
    ...traces.map((trace) => quoted("result", traceText(trace, fieldLength))),
    lastRefusal && `Your last proposal could not be used. ${lastRefusal}`,
    isPrompt
      ? "Work out what the assistant misunderstood or did not know, and write a better prompt. Keep what works. Add general rules and facts that will help on new inputs, and do not copy these inputs. The assistant will see only your prompt and one input."
      : "Work out what held the score down, and write a better version of the text. Keep what works.",
    placeholders.length > 0 && `Keep these placeholders exactly as they are: ${placeholders.join(" ")}`,
    answerFormat(brief, tag),
  );
  return { text, tag };
}

export function draftRequest(brief: Brief): ReflectionRequest {
  const tag = "proposal";
  const opening =
    brief.kind === "prompt"
      ? "Write a prompt for an assistant, which will see it and then one input."
      : "Write a text that an evaluator will score.";
  return { text: paragraphs(opening, ...purpose(brief), answerFormat(brief, tag)), tag };
}

function purpose({ objective, background }: Brief): Paragraph[] {
  return [objective && `The objective: ${objective}`, background && `Background: ${background}`];
}

function answerFormat({ kind }: Brief, tag: string): string {
  return `Reply with the whole new ${kind}, ready to use, between <${tag}> and </${tag}>.`;
}

function traceText({ row, outcome }: Trace, fieldLength: number): string {
  const fields: [string, string][] = fieldsOf(row);
  if (outcome.output !== undefined) fields.push(["output", outcome.output]);
  if (outcome.status === "failed") fields.push(["the evaluation failed", outcome.error]);
  else
    for (const [name, score] of Object.entries({ ...outcome.objectives, score: outcome.score }))
      fields.push([name, String(score)]);
  fields.push(...Object.entries(outcome.diagnostics));
  // Each field gets its share first, so that one huge log can't push out the others.
  return clip(
    fields.map(([name, text]) => `${name}: ${clip(text, fieldLength)}`).join("\n"),
    4 * fieldLength,
  );
}

function quoted(name: string, text: string): string {
  const tag = tagNotIn(text, name);
  return `<${tag}>\n${text}\n</${tag}>`;
}

function tagNotIn(text: string, name: string): string {
  const lower = text.toLowerCase();
  for (let number = 1; ; number++) {
    const tag = number === 1 ? name : `${name}_${number}`;
    if (!lower.includes(`<${tag}>`) && !lower.includes(`</${tag}>`)) return tag;
  }
}

type Paragraph = string | false | undefined;

function paragraphs(...parts: Paragraph[]): string {
  return parts.filter(Boolean).join("\n\n");
}
