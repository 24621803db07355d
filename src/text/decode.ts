import { legacyHookDecode } from "@exodus/bytes/encoding.js";

/** A file's text without its byte-order mark, with every line ending as `\n`. */
export function decodeText(bytes: Uint8Array): string {
  return withLineFeeds(legacyHookDecode(bytes));
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
