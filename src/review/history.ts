import type { FileHunk, FileReview } from "./fileReview";
import { now, type Cause } from "./timeline";

/** It changes no file, so the editor's undo knows nothing of it. */
export interface Rejection {
  kind: "rejection";
  time: number;
  candidateId: string;
  keys: readonly string[];
  files: readonly FileReview[];
}

/** An accept or some typing, which the editor undoes and redoes in that file. */
interface FileStep {
  kind: "accept" | "typing";
  time: number;
  file: FileReview;
}

export type Step = Rejection | FileStep;

/** One order for all that the user does in a review: accepts and typing in each file, and rejections. */
export class History {
  private readonly rejections: Rejection[] = [];
  private undone: Rejection[] = [];

  constructor(private readonly files: readonly FileReview[]) {}

  get toUndo(): Step | undefined {
    const steps = this.files.map((file): FileStep => {
      const { time, isAccept } = file.timeline.present;
      return { kind: isAccept ? "accept" : "typing", time, file };
    });
    const latest = [...steps, ...this.rejections.slice(-1)].sort((one, other) => other.time - one.time)[0];
    return latest?.time ? latest : undefined;
  }

  get toRedo(): Step | undefined {
    const steps = this.files.flatMap((file): FileStep[] => {
      const { next } = file.timeline;
      return next ? [{ kind: next.isAccept ? "accept" : "typing", time: next.time, file }] : [];
    });
    return [...steps, ...this.undone.slice(-1)].sort((one, other) => one.time - other.time)[0];
  }

  hasRejected(candidateId: string): boolean {
    return this.rejections.some((rejection) => rejection.candidateId === candidateId);
  }

  /** Call with a file's text after every change to it. */
  follow(file: FileReview, source: string, cause: Cause): void {
    if (cause === "edit" && source !== file.timeline.present.source) this.undone = [];
    file.follow(source, cause);
  }

  reject(candidateId: string, hunks: readonly FileHunk[]): void {
    if (hunks.length === 0) return;
    const files = this.files.filter(({ openHunks }) => openHunks.some((hunk) => hunks.includes(hunk)));
    this.rejections.push({
      kind: "rejection",
      time: now(),
      candidateId,
      keys: hunks.map(({ key }) => key),
      files,
    });
    this.undone = [];
    for (const { timeline } of this.files) timeline.forgetRedo();
    this.offer();
  }

  /** Undoes the latest rejection, or makes again the latest that was undone. */
  travel(cause: "undo" | "redo"): void {
    const [from, to] = cause === "undo" ? [this.rejections, this.undone] : [this.undone, this.rejections];
    to.push(...from.splice(-1));
    this.offer();
  }

  private offer(): void {
    const rejected = new Set(this.rejections.flatMap(({ keys }) => keys));
    for (const file of this.files) file.offer({ rejected });
  }
}
