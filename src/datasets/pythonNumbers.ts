import { createScanner } from "jsonc-parser";

/** `NaN` is how pandas marks an empty cell. JSON has no number for the others. */
const AS_JSON = new Map([
  ["NaN", "null"],
  ["Infinity", '"Infinity"'],
]);

/** JSON for the `NaN`, `Infinity` and `-Infinity` that Python writes. Strings and lines stay as they are. */
export function withoutPythonNumbers(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  const scanner = createScanner(text, true);
  let [json, copied] = ["", 0];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const value = AS_JSON.get(text.slice(start, end));
    if (value === undefined) continue;
    const sign = text[start - 1] === "-" ? "-" : "";
    json += text.slice(copied, start - sign.length) + value.replace('"', `"${sign}`);
    copied = end;
  }
  return json + text.slice(copied);
}
