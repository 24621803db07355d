import Mustache from "mustache";
import { textOfValue } from "../datasets/columns";
import type { Json } from "../record/row";
import { isRecord } from "../text/json";
import { remembered } from "./remembered";
import type { Slot, Syntax } from "./syntax";

/** What the specification escapes. The library would escape more than Python's engines do. */
const ESCAPES: Record<string, string | undefined> = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };

export const mustache: Syntax = {
  name: "mustache",
  slotsIn(text, isKnown) {
    // Inside a section, a name is more often a field of its item.
    return compiled(text).slots.filter(({ name, isInside }) => !isInside || isKnown(name));
  },
  render(text, values) {
    const { writer, slots } = compiled(text);
    const roots = slots.map(({ name }) => name.split(".")[0] ?? "");
    const view = Object.fromEntries(roots.map((name) => [name, values.get(name)]));
    const escape = (value: unknown): string =>
      textOfValue(value as Json).replace(/[&"<>]/g, (mark) => ESCAPES[mark] ?? mark);
    return writer.render(text, withoutMethods(view), undefined, { escape });
  },
};

/** With a writer of its own, since the shared one keeps every text that it has seen. */
const compiled = remembered((text) => {
  const writer = new Mustache.Writer();
  return { writer, slots: slotsOf(writer.parse(text) as Mustache.TemplateSpans, false) };
});

function slotsOf(spans: Mustache.TemplateSpans, isInside: boolean): (Slot & { isInside: boolean })[] {
  return spans.flatMap(([type, name, , , inner]) => {
    if (type === ">") throw new Error(`it takes in the partial ${name}, which is another file`);
    const isSection = type === "#" || type === "^";
    if (name === "." || !(isSection || type === "name" || type === "&")) return [];
    const own = {
      name,
      written: `{{${isSection ? type : ""}${name}}}`,
      isOptional: isSection || isInside,
      isInside,
    };
    return [own, ...(Array.isArray(inner) ? slotsOf(inner, true) : [])];
  });
}

/** The engine calls any function that a name leads to, so records inherit none. */
function withoutMethods(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutMethods);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => [name, withoutMethods(field)]);
  return Object.assign(Object.create(null) as object, Object.fromEntries(fields));
}
