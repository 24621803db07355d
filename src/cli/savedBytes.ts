import { problemInFile } from "../problem";
import { hunksBetween, withHunks } from "../text/lineDiff";

/** A file with a new text, in which the byte-order mark and every unchanged line are byte for byte as they were. */
export function bytesWith(file: string, bytes: Buffer, text: string): Buffer {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";
  const saved = bytes.toString(encoding);
  if (!Buffer.from(saved, encoding).equals(bytes))
    throw problemInFile(file, undefined, "it is not UTF-8, so writing it would damage it. Save it as UTF-8.");

  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const linesOf = (text: string): string[] => text.split(/(?<=\n)|(?<=\r)(?!\n)/);
  const lines = linesOf(saved.slice(mark.length));
  const endingOf = (line: string | undefined): string | undefined => /\r\n?$|\n$/.exec(line ?? "")?.[0];
  const plain = lines.map((line) => line.replace(/\r\n?$/, "\n"));
  const hunks = hunksBetween(plain, linesOf(text)).map((hunk) => {
    const ending = endingOf(lines[hunk.start]) ?? endingOf(lines[0]) ?? "\n";
    return { ...hunk, lines: hunk.lines.map((line) => line.replace("\n", ending)) };
  });
  return Buffer.from(mark + withHunks(lines, hunks).join(""), encoding);
}
