import type { Candidate, Components } from "../record/events";
import { statementsOf } from "../text/statements";
import { addedText, editsBetween } from "./edits";
import type { Memory } from "./memory";
import type { EditKind } from "./ports";
import { pickByWeight, type Random } from "./random";

/** How often each kind is asked for, before the run shows which ones work. */
const KIND_WEIGHTS: Record<EditKind, number> = {
  rule: 3,
  example: 3,
  rethink: 1,
  shorten: 0.5,
  reorder: 0.5,
};
const FAVOUR = 3;
/** A lost race may be bad luck. A reply that can't be used shows that the model can't write this kind. */
const LOSSES_FOR_UNUSABLE = 3;
/** A text with fewer lines has little to shorten or reorder. */
const LONG_TEXT_LINES = 6;
const REJECTIONS_REMEMBERED = 4;
/** A small model copies the lines that it is shown as failures. One that does so this often is shown no more. */
const MOST_ECHOES = 2;

/** What earlier proposals teach the next one. */
export class Experience {
  /** @param favoured the kind that suits the task. It goes first, and then comes up more often. */
  constructor(
    private readonly memory: Memory,
    private readonly favoured?: EditKind,
  ) {}

  /** Kinds that have led to wins come up more often. */
  nextKind(text: string, random: Random): EditKind {
    if (this.favoured && Object.keys(this.memory.kinds).length === 0) return this.favoured;
    const isLong = text.trim().split("\n").length >= LONG_TEXT_LINES;
    const weights = (Object.entries(KIND_WEIGHTS) as [EditKind, number][])
      .filter(([kind]) => isLong || (kind !== "shorten" && kind !== "reorder"))
      .map(([kind, weight]) => {
        const { tried = 0, won = 0 } = this.memory.kinds[kind] ?? {};
        return [kind, ((kind === this.favoured ? FAVOUR : 1) * weight * (won + 1)) / (tried + 2)] as const;
      });
    return pickByWeight(weights, random) ?? "rule";
  }

  /** Each candidate's components take turns, starting after the one that its parent last changed. */
  nextComponent({ id, components, parents }: Candidate): string {
    const [names, { turns }] = [Object.keys(components), this.memory];
    const turn = turns[id] ?? turns[parents[0] ?? id] ?? 0;
    if (names.length > 1) turns[id] = turn + 1;
    return names[turn % names.length] ?? "";
  }

  noteResult(kind: EditKind, result: "won" | "lost" | "unusable"): void {
    const { tried = 0, won = 0 } = this.memory.kinds[kind] ?? {};
    this.memory.kinds[kind] = {
      tried: tried + (result === "unusable" ? LOSSES_FOR_UNUSABLE : 1),
      won: won + Number(result === "won"),
    };
  }

  noteRejection(parent: Components, child: Components): void {
    const added = editsBetween(parent, child).map(addedText).filter(Boolean);
    const shown = new Set(this.memory.rejected.flatMap(statementsOf));
    if (added.some((line) => shown.has(line))) this.memory.echoes++;
    if (this.memory.echoes >= MOST_ECHOES) this.memory.rejected = [];
    else if (added.length > 0)
      this.memory.rejected = [...new Set([...this.memory.rejected, added.join("\n")])].slice(
        -REJECTIONS_REMEMBERED,
      );
  }
}
