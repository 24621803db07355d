import { outputIn } from "../datasets/answers";
import { checkSchema } from "../datasets/checkSchema";
import { cellOf, checksOf } from "../datasets/columns";
import { plainOf } from "../datasets/split";
import type { KnownRow } from "../engine/ports";
import type { Components } from "../record/events";
import { withLineFeeds } from "../text/decode";
import { isRecord, parsedJson } from "../text/json";
import { inTurns, type Row } from "../record/row";
import { placeholdersIn } from "../requests/placeholders";
import { capitalized, counted } from "../text/figures";
import type { Brief } from "./brief";
import { controlsIn } from "./guards/text";
import { withBlock } from "./placement";

/** About 2,000 tokens, which every later call pays for. */
const MOST_CHARACTERS = 8000;
/** In a template, a row's text must not become its code. */
const OPENS_A_TAG = /\{[{%#]/;

/** The parent with rows added as worked examples, before the live input. Undefined if no row suits. */
export function withExamples(
  brief: Brief,
  parent: Components,
  rows: readonly KnownRow[],
  most: number,
  isFilled: (name: string) => boolean,
): Components | undefined {
  const [name] = Object.entries(brief.components ?? {}).find(([, { takesExamples }]) => takesExamples) ?? [];
  const text = name === undefined ? undefined : parent[name];
  if (name === undefined || text === undefined) return undefined;

  let room = MOST_CHARACTERS;
  const taken = new Set<string>();
  // The kinds of answer take turns, since examples of only some draw a model to those.
  const examples = inTurns(rows, ({ row }) => kindOfAnswer(brief, row))
    .flatMap((known) => exampleOf(brief, known) ?? [])
    .filter(
      (example) =>
        placeholdersIn(example, isFilled).length === 0 &&
        !OPENS_A_TAG.test(example) &&
        controlsIn(example).length === 0 &&
        brief.rowText?.mayHold(example) !== false,
    )
    .filter((example) => taken.size < taken.add(plainOf(example)).size)
    .filter((example) => example.length <= room && (room -= example.length) >= 0)
    .slice(0, most);
  if (examples.length === 0) return undefined;
  const block = [/^[ \t]*Examples:$/m.test(text) ? "More examples:" : "Examples:", ...examples].join("\n\n");
  const { placeholders = [], frozen = [], fitted = (same: string) => same } = brief.components?.[name] ?? {};
  const slots = [...placeholders, ...placeholdersIn(text, isFilled).map(({ written }) => written)];
  return { ...parent, [name]: fitted(withBlock(text, block, slots, frozen)) };
}

/** Says so if most rows are too private to be examples, since what looks private may only be an invoice's number. */
export function privacyWarning(brief: Brief, rows: readonly KnownRow[]): string | undefined {
  const { rowText, components = {} } = brief;
  if (rowText?.policy !== "safe" || !Object.values(components).some(({ takesExamples }) => takesExamples))
    return undefined;
  const examples = rows.flatMap((known) => exampleOf(brief, known) ?? []);
  const { length } = examples.filter((example) => !rowText.mayHold(example));
  return 2 * length > examples.length
    ? `${length} of ${counted(examples.length, "row")} can't be worked examples, since each holds what looks like an email address, a phone or card number or a key. If those may go into the prompt, set rowText to "all".`
    : undefined;
}

/** A row's label, or else the fields that its JSON answer fills. */
function kindOfAnswer({ labels, columns }: Brief, row: Row): string {
  const answer = parsedJson((columns && cellOf(row, columns.expected)) ?? "");
  const fields = isRecord(answer) ? Object.keys(answer).filter((name) => answer[name] !== null) : [];
  return labels?.get(row.id) ?? fields.sort().join();
}

/** Every column that the model is sent, and then one right answer, or else an output that earned the top score. */
function exampleOf(
  { sentColumns = [], columns, hasAnswers, checks = [] }: Brief,
  { row, bestOutput }: KnownRow,
): string | undefined {
  const expected = hasAnswers && columns && cellOf(row, columns.expected);
  const own = checksOf(row).flatMap((check) => checkSchema.safeParse(check).data ?? []);
  const answer = ((expected && outputIn(expected, [...checks, ...own])) || bestOutput)?.trim();
  const cells = sentColumns.flatMap((name) => {
    const cell = cellOf(row, name)?.trim();
    return cell ? `${capitalized(name)}: ${cell}` : [];
  });
  // Under "Answer:", a model answers an input that is a question, where it should rewrite or translate it.
  return answer && cells.length > 0 ? withLineFeeds([...cells, `Output: ${answer}`].join("\n")) : undefined;
}
