import type { Json, Row } from "../record/row";
import { isRecord, parsedJson } from "../text/json";
import { checksOf, conversationColumnOf, matchingName } from "./columns";
import { conversationIn } from "./conversation";

/** A row as the program that does its task may see it: without these columns, its checks or a logged answer. */
export function withoutAnswers(row: Row, columns: readonly string[]): Row {
  if (!isRecord(row.value)) return row;
  const logged = conversationColumnOf(row);
  const asked =
    logged === undefined ? row.value : { ...row.value, [logged]: unanswered(row.value[logged] ?? null) };
  const hidden = checksOf(row).length > 0 ? [...columns, "checks"] : columns;
  return { ...row, value: hidden.reduce<Json>(withoutPath, asked) };
}

/** A path with dots leads through records, lists and cells of JSON text, as it does for a check. */
function withoutPath(value: Json, path: string): Json {
  if (typeof value === "string") {
    const fields = parsedJson(value) as Json | undefined;
    return typeof fields === "object" ? JSON.stringify(withoutPath(fields, path)) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([name, cell]): [string, Json][] => {
    if (matchingName([name], path) !== undefined) return Array.isArray(value) ? [[name, null]] : [];
    const dot = [...path.matchAll(/\./g)].find(({ index }) => matchingName([name], path.slice(0, index)));
    return [[name, dot ? withoutPath(cell, path.slice(dot.index + 1)) : cell]];
  });
  return Array.isArray(value) ? entries.map(([, cell]) => cell) : Object.fromEntries(entries);
}

function unanswered(log: Json): Json {
  if (typeof log === "string") return JSON.stringify(unanswered(parsedJson(log) as Json));
  const asked = conversationIn(log);
  if (!Array.isArray(log) || !asked?.answer) return log;
  // The Responses API lists one answer as several items, so they go until only the turns before it are left.
  const turnsIn = (count: number): number => {
    const { turns = [], answer } = conversationIn(log.slice(0, count)) ?? {};
    return turns.length + Number(answer !== undefined);
  };
  let count = log.length;
  while (count > 0 && turnsIn(count) > asked.turns.length) count--;
  return log.slice(0, count);
}
