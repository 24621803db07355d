import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding.js";
import { utf16fromStringLoose } from "@exodus/bytes/utf16.js";
import { utf8fromStringLoose } from "@exodus/bytes/utf8.js";
import { problemInFile } from "../problem";
import { hunksBetween, withHunks } from "../text/lineDiff";

/** For each encoding that a byte-order mark can name. */
const ENCODERS = {
  "utf-8": (text: string): Uint8Array => utf8fromStringLoose(text),
  "utf-16le": (text: string): Uint8Array => utf16fromStringLoose(text, "uint8-le"),
  "utf-16be": (text: string): Uint8Array => utf16fromStringLoose(text, "uint8-be"),
};

/** A file with a new text, in which the byte-order mark and every unchanged line are byte for byte as they were. */
export function bytesWith(file: string, bytes: Buffer, text: string): Buffer {
  const encoding = getBOMEncoding(bytes);
  const encode = (text: string): Buffer =>
    Buffer.from(encoding ? ENCODERS[encoding](`\uFEFF${text}`) : utf8fromStringLoose(text));
  const saved = legacyHookDecode(bytes);
  if (!encode(saved).equals(bytes))
    throw problemInFile(file, undefined, "it is not UTF-8, so writing it would damage it. Save it as UTF-8.");

  const linesOf = (text: string): string[] => text.split(/(?<=\n)|(?<=\r)(?!\n)/);
  const lines = linesOf(saved);
  const endingOf = (line: string | undefined): string | undefined => /\r\n?$|\n$/.exec(line ?? "")?.[0];
  const plain = lines.map((line) => line.replace(/\r\n?$/, "\n"));
  const hunks = hunksBetween(plain, linesOf(text)).map((hunk) => {
    const ending = endingOf(lines[hunk.start]) ?? endingOf(lines[0]) ?? "\n";
    return { ...hunk, lines: hunk.lines.map((line) => line.replace("\n", ending)) };
  });
  return encode(withHunks(lines, hunks).join(""));
}
