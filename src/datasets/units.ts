import { hashOf } from "../hash";
import type { Json, Row } from "../record/row";
import { RowValues } from "../requests/rowValues";
import { isRecord } from "../text/json";
import { withoutCase } from "../text/words";
import { textOfValue, valueAt, type Columns } from "./columns";
import { conversationIn, isSystemTurn } from "./conversation";
import { plainOf } from "./split";

/** Stands in a key for a cell that is empty or missing. */
export const NO_CELL = "-";

/** Rows' cells as a model is sent them: with no answer in them, and the same however they are typed. */
export class SentCells {
  private readonly values: RowValues;
  private readonly hashes = new Map<string, string[]>();

  constructor(
    readonly rows: readonly Row[],
    private readonly columns: Columns,
  ) {
    this.values = new RowValues(rows, columns, {}, {});
  }

  /** The input's column. In fine-tuning data it is the conversation's. */
  get input(): string {
    return this.values.input;
  }

  textOf(row: Row, column: string): string {
    // A row that is no record is its own input.
    if (!isRecord(row.value)) return column === this.columns.input.toLowerCase() ? sentText(row.value) : "";
    const cell = valueAt(row.value, column) ?? "";
    // Only a record or a conversation can hold the answer.
    if (typeof cell === "string" && !conversationIn(cell)) return cell;
    return sentText(this.values.of(row, false).get(column) ?? cell);
  }

  /** One for each row. Saved splits hold these, so how they are made must not change. */
  hashesOf(column: string): string[] {
    const hashes =
      this.hashes.get(column) ??
      this.rows.map((row) => {
        const text = this.textOf(row, column);
        return text.trim() === "" ? NO_CELL : hashOf(withoutTyping(text));
      });
    this.hashes.set(column, hashes);
    return hashes;
  }

  isFilled(column: string): boolean {
    return this.hashesOf(column).some((hash) => hash !== NO_CELL);
  }

  /** For each row, the hashes of its cells in these columns. */
  keysOf(columns: readonly string[]): string[] {
    const cells = columns.map((column) => this.hashesOf(column));
    return this.rows.map((_, at) => cells.map((hashes) => hashes[at]).join(" "));
  }
}

/**
 * Each row's unit. Rows are one unit if they are alike in all that is sent, or share a group, or are so linked by others.
 * @param groups each row's, or undefined for a row that is in none
 */
export function unitsOf(
  cells: SentCells,
  sent: readonly string[],
  groups: readonly (string | undefined)[],
): string[] {
  const leaders = cells.rows.map((row): Member => {
    const texts = sent.map((name) => `${sent.length > 1 ? `${name}: ` : ""}${cells.textOf(row, name)}`);
    return { name: hashOf(plainOf(texts.sort().join("\n"))) };
  });
  for (const links of [cells.keysOf(sent), groups]) {
    const firsts = new Map<string, Member>();
    for (const [at, member] of leaders.entries()) {
      const link = links[at];
      if (link === undefined) continue;
      const [one, other] = [headOf(firsts.get(link) ?? member), headOf(member)];
      firsts.set(link, member);
      // The least name leads, so that the order of the file changes nothing.
      if (other.name < one.name) one.leader = other;
      else if (one !== other) other.leader = one;
    }
  }
  return leaders.map((member) => headOf(member).name);
}

interface Member {
  name: string;
  leader?: Member;
}

function headOf(member: Member): Member {
  let head = member;
  while (head.leader) head = head.leader;
  if (head !== member) member.leader = head;
  return head;
}

/** A logged conversation is its turns, less the system turn that a candidate replaces, and the ids of its calls. */
function sentText(value: Json): string {
  const conversation = conversationIn(value);
  if (!conversation) return value === null ? "" : textOfValue(value);
  const { turns, answer } = conversation;
  return [...turns.slice(isSystemTurn(turns[0]) ? 1 : 0), ...(answer ? [answer] : [])]
    .flatMap(({ content, parts = [], toolCalls = [] }) => [
      content,
      ...parts.filter(({ type }) => type !== "text").map((part) => JSON.stringify(part)),
      ...toolCalls.map((call) => `${call.name} ${call.arguments}`),
    ])
    .join("\n");
}

/** Without case, spaces and punctuation, but for what makes another number: 1.5 is not 15, and -5 is not 5. */
function withoutTyping(text: string): string {
  const plain = withoutCase(plainOf(text));
  const bare = plain.replace(/[\p{P}\p{Cf} ]+/gu, (marks, at: number) => {
    if (!/\d/.test(plain.charAt(at + marks.length))) return "";
    if (/\d/.test(plain.charAt(at - 1))) return marks.replaceAll(" ", "") || " ";
    return /(?:^| )-$/.test(marks) ? "-" : "";
  });
  return bare || plain;
}
