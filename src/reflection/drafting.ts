import type { CallContext } from "../ledger/calls";
import type { ChatModel } from "../models/chatModel";
import { Problem } from "../problem";
import { clip } from "../text/clip";
import { isRecord, jsonValuesIn } from "../text/json";
import { paragraphs, quoted, type Paragraph } from "../text/quote";

/** A prompt that has no examples yet. */
export interface Subject {
  prompt: string;
  objective?: string;
  /** The columns that a row needs: the prompt's placeholders, or else `input`. */
  columns: readonly string[];
}

export interface Rating {
  input: string;
  output: string;
  isGood: boolean;
}

/** Asked for many at once, a model repeats itself. So each request asks for a few, of another kind. */
const KINDS = [
  "everyday ones, each on another subject",
  "very short or casually written ones",
  "longer ones with specific details",
  "hard ones, on which a careless answer would go wrong",
  "vague or ambiguous ones",
  "ones from an upset or hurried writer",
  "unusual ones, at the edge of what the prompt is for",
];
const AT_ONCE = 6;
const SHOWN_LENGTH = 6000;
const BLANK_IN_BRACKETS = /^\[[\p{L} _]+\]$/u;

/**
 * Adds distinct inputs to the earlier ones, up to `count`. It gives up when a round of every kind brings too few.
 * @param onDrafted gets each request's new inputs as they come
 */
export async function draftInputs(
  model: ChatModel,
  subject: Subject,
  { count, earlier }: { count: number; earlier: readonly Record<string, string>[] },
  context: CallContext,
  onDrafted: (inputs: Record<string, string>[]) => void,
): Promise<void> {
  const keyOf = (row: Record<string, string>): string =>
    Object.values(row).join("\n").toLowerCase().replace(/\s+/g, " ");
  const drafted = new Map(earlier.map((row) => [keyOf(row), row]));
  const first = Math.ceil(drafted.size / AT_ONCE);
  const mostRequests = first + 2 * Math.ceil(count / AT_ONCE) + 1;
  for (let request = first; request < mostRequests && drafted.size < count; request++) {
    const content = inputsRequest(
      subject,
      KINDS[request % KINDS.length] ?? "",
      request >= KINDS.length ? [...drafted.values()] : [],
    );
    const reply = await model.complete([{ role: "user", content }], context, {
      replyForm: inputsForm(subject),
    });
    const { size } = drafted;
    for (const row of inputsIn(reply.text, subject)) if (drafted.size < count) drafted.set(keyOf(row), row);
    if (drafted.size > size) onDrafted([...drafted.values()].slice(size));
  }
  if (drafted.size === 0)
    throw new Problem("system", "The model drafted no usable inputs. Try a stronger one.", {
      action: "chooseModels",
    });
}

/** @param earlier a rubric that the critic applied otherwise than the user did, on these outputs */
export async function draftRubric(
  model: ChatModel,
  subject: Subject,
  context: CallContext,
  earlier?: { rubric: string; ratings: readonly Rating[] },
): Promise<string> {
  const content = paragraphs(
    ...introduction(subject),
    earlier && `Its outputs were judged by this rubric:\n${quoted("rubric", earlier.rubric)}`,
    earlier && "A person rated these outputs, and the rubric must come to the same ratings.",
    ...(earlier?.ratings ?? []).map(({ input, output, isGood }) =>
      quoted(isGood ? "good" : "bad", `input: ${clip(input, 1000)}\noutput: ${clip(output, 1000)}`),
    ),
    'Write three to five criteria that a good output of this assistant meets. Each is one sentence that starts with "The output", and that a reader can check.',
    'Reply with JSON alone: {"criteria": ["…"]}',
  );
  const replyForm = listForm("criteria", { type: "string" }, 3, 5);
  const { text } = await model.complete([{ role: "user", content }], context, { replyForm });
  const criteria = listIn(text).flatMap((item) =>
    typeof item === "string" && isFilledIn(item) ? item.trim() : [],
  );
  if (criteria.length === 0)
    throw new Problem("system", `The model drafted no usable rubric. It wrote: ${clip(text, 300)}`, {
      action: "chooseModels",
    });
  return [...new Set(criteria)].map((criterion) => `- ${criterion}`).join("\n");
}

function introduction({ prompt, objective }: Subject): Paragraph[] {
  // The objective is about outputs. Placed last, it has a small model write those in place of inputs.
  return [
    objective && `The assistant's objective: ${objective}`,
    prompt.trim() &&
      `An assistant is given this prompt:\n${quoted("prompt", clip(prompt.trim(), SHOWN_LENGTH))}`,
  ];
}

function inputsRequest(subject: Subject, kind: string, earlier: readonly object[]): string {
  const { columns } = subject;
  const blank = JSON.stringify(Object.fromEntries(columns.map((name) => [name, "…"])));
  const what =
    columns.join() === "input"
      ? "messages that its users might send it"
      : `sets of values for ${columns.join(", ")}`;
  return paragraphs(
    ...introduction(subject),
    `To test it, write ${AT_ONCE} realistic ${what}. Make them ${kind}. Write each in full, as the assistant would receive it, and not what the assistant would reply.`,
    earlier.length > 0 &&
      `Repeat none of these:\n${quoted("earlier", clip(JSON.stringify(earlier), SHOWN_LENGTH))}`,
    `Reply with JSON alone: {"cases": [${blank}]}`,
  );
}

function inputsForm({ columns }: Subject): object {
  const properties = Object.fromEntries(columns.map((name) => [name, { type: "string" }]));
  return listForm(
    "cases",
    { type: "object", properties, required: columns, additionalProperties: false },
    AT_ONCE,
    AT_ONCE,
  );
}

function listForm(name: string, items: object, minItems: number, maxItems: number): object {
  const properties = { [name]: { type: "array", items, minItems, maxItems } };
  return { type: "object", properties, required: [name], additionalProperties: false };
}

function inputsIn(reply: string, { columns, prompt }: Subject): Record<string, string>[] {
  // Asked for JSON, a small model writes more of it inside the strings.
  const isStrayJson = (text: string): boolean =>
    text.startsWith('{"') && !/json/i.test(prompt + columns.join());
  return listIn(reply).flatMap((item) => {
    const cells = columns.map((name) => (isRecord(item) ? item[name] : columns.length === 1 && item));
    const texts = cells.flatMap((cell) =>
      typeof cell === "string" || typeof cell === "number" ? String(cell).trim() : [],
    );
    const isWhole = texts.length === columns.length && texts.every(isFilledIn) && !texts.some(isStrayJson);
    return isWhole ? [Object.fromEntries(columns.map((name, at) => [name, texts[at] ?? ""]))] : [];
  });
}

/** Of a reply that was cut off, the items that are whole. */
function listIn(reply: string): unknown[] {
  return jsonValuesIn(reply).flatMap((value): unknown[] => {
    const list: unknown = isRecord(value) ? Object.values(value).find(Array.isArray) : value;
    return Array.isArray(list) ? list : [value];
  });
}

function isFilledIn(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text) && !BLANK_IN_BRACKETS.test(text);
}
