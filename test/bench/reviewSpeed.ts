import { performance } from "node:perf_hooks";
import { reviewedFile } from "../support/reviewedFile";

const KEYSTROKES = 20;

/** A prompt of paragraphs, of which a candidate rewords every fifth. Each time includes building the preview. */
export async function reviewSpeed() {
  const table: Record<string, Record<string, number>> = {};
  for (const paragraphs of [50, 500, 5000]) {
    const textWith = (word: string) =>
      Array.from(
        { length: paragraphs },
        (_, at) =>
          `Bay ${at} holds ${at % 5 ? "small" : word} parcels until the evening. Driver ${at} loads them at the north gate, and signs for each one.\n\n`,
      ).join("");
    const started = performance.now();
    const editor = await reviewedFile([textWith("small"), textWith("heavy")]);
    const { size: hunks } = editor.review.preview.ranges;
    const opened = performance.now();
    const timed = (work: () => void): number => {
      const start = performance.now();
      work();
      if (editor.review.preview.trouble) throw editor.review.preview.trouble;
      return performance.now() - start;
    };
    const keys = Array.from({ length: KEYSTROKES }, () =>
      timed(() => editor.type(editor.source.replace("Bay 5 holds ", "Bay 5 holds x"))),
    ).sort((one, other) => one - other);
    table[`${Math.round(editor.source.length / 1000)} kB`] = {
      hunks,
      "open, ms": Math.round(opened - started),
      "keystroke, ms": Math.round(keys[KEYSTROKES / 2]),
      "accept all, ms": Math.round(timed(() => editor.accept(editor.review.cleanHunks))),
    };
  }
  return table;
}
