import { reduce } from "../../src/record/reduce";
import { EMPTY_STATE } from "../../src/record/state";
import { FileReview, type FileHunk } from "../../src/review/fileReview";
import { History } from "../../src/review/history";
import type { Side } from "../../src/review/review";
import type { Target } from "../../src/targets/target";
import { proposalOf } from "../../src/tasks/run/runTargets";

/** A review of c1 in an editor that is only a text and its undo stack. @param texts of c0, c1 and so on */
export async function reviewedFile(texts: string[], target: Target = { file: "p.txt" }, source = texts[0]) {
  const state = texts.reduce((state, prompt, at) => {
    const candidate = { id: `c${at}`, components: { prompt }, parents: [], origin: "seed" as const };
    return reduce(state, { at: 0, event: { type: "proposed", iteration: 0, candidate } });
  }, EMPTY_STATE);
  const review = await FileReview.open(target.file, { prompt: target }, source, proposalOf(state, "c1"));
  const history = new History([review]);
  const stacks = { undo: [] as string[], redo: [] as string[] };
  const editor = {
    review,
    history,
    source,
    candidateId: "c1",
    /** @param keystrokes the file after each. One undo takes them all back. */
    type(...keystrokes: string[]) {
      stacks.undo.push(editor.source);
      stacks.redo = [];
      for (const text of keystrokes) history.follow(review, (editor.source = text), "edit");
    },
    accept(hunks: FileHunk[], side: Side = "both") {
      const written = review.written(hunks, side);
      if (written.source === editor.source) return editor.reject(hunks);
      review.expect(written);
      editor.type(written.source);
    },
    reject: (hunks: FileHunk[]) => history.reject(editor.candidateId, hunks),
    step: (id: string) => review.offer({ proposal: proposalOf(state, (editor.candidateId = id)) }),
    travel(cause: "undo" | "redo") {
      const step = cause === "undo" ? history.toUndo : history.toRedo;
      if (step?.kind === "rejection") history.travel(cause);
      else if (step) {
        stacks[cause === "undo" ? "redo" : "undo"].push(editor.source);
        history.follow(review, (editor.source = stacks[cause].pop()!), cause);
      }
    },
  };
  return editor;
}
