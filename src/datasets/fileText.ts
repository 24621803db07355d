import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { isUtf8 } from "node:buffer";
import { problemInFile } from "../problem";
import { decodeText } from "../text/decode";

/** The text of a file that goes to a model. A legacy encoding is refused, since nothing in the file says which one it is. */
export function fileText(file: string, bytes: Uint8Array): string {
  const text = decodeText(bytes);
  const fault =
    getBOMEncoding(bytes)?.startsWith("utf-16") || isUtf8(bytes)
      ? text.search(/^.*\0/)
      : text.indexOf("\uFFFD");
  if (fault === -1) return text;
  const advice = /\.csv$/i.test(file)
    ? 'In Excel, save it as "CSV UTF-8". In VS Code, use'
    : "In VS Code, use";
  throw problemInFile(
    file,
    text.slice(0, fault).split("\n").length,
    `the file is not UTF-8 text, so its letters would be misread. ${advice} "Reopen with Encoding" until it looks right, then "Save with Encoding" as UTF-8.`,
  );
}
