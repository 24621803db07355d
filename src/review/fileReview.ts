import { Problem } from "../problem";
import type { Components } from "../record/events";
import type { RunState, ScoredCandidate } from "../record/state";
import { anchorAt } from "../targets/anchor";
import type { Target } from "../targets/target";
import { TargetFile } from "../targets/targetFile";
import { changeOf, type Change } from "./change";
import { faultOfMix, frozenLinesChanged } from "./mixGuard";
import type { Range } from "./pieces";
import { rangeFinder } from "./positions";
import { reopen, runTextsOf } from "./reopen";
import type { OpenHunk, Review, Side, Sides } from "./review";
import { Timeline, type Cause } from "./timeline";

/** An open hunk of one of a file's components. Its id is unique in the file, and its key in the run. */
export interface FileHunk {
  id: number;
  key: string;
  change: Change;
  hunk: OpenHunk;
  /** The frozen lines that it would change. */
  frozen?: string;
}

export interface Written {
  source: string;
  /** By component, as each can be found in that text. */
  targets: Record<string, Target>;
  parts: readonly Part[];
}

/** The file with the open hunks accepted, and where each is there, by its id. */
export interface Preview {
  source: string;
  ranges: Map<number, Range>;
  trouble?: Problem;
}

export interface Proposal {
  state: RunState;
  candidate: Pick<ScoredCandidate, "id" | "components">;
}

interface Part {
  component: string;
  target: Target;
  review: Review;
}

interface FileRecord {
  parts: readonly Part[];
  trouble?: Problem;
}

/** A candidate's changes to one file. Hunks are of the decoded text, so any mix of them can be encoded. */
export class FileReview {
  readonly timeline: Timeline<FileRecord>;
  private rejected: ReadonlySet<string> = new Set();
  private frozen: Record<string, string[] | undefined>;
  private expected: Written | undefined;
  private known: { parts?: Part[]; hunks?: FileHunk[]; preview?: Preview } = {};

  private constructor(
    private readonly reader: TargetFile,
    private proposal: Proposal,
    source: string,
    parts: readonly Part[],
  ) {
    this.timeline = new Timeline(source, { parts });
    this.frozen = Object.fromEntries(parts.map(({ component, target }) => [component, target.frozen]));
  }

  /** @param targets those of this file, by component @param recorded the `bases` of an earlier review of the run */
  static async open(
    file: string,
    targets: Record<string, Target>,
    source: string,
    proposal: Proposal,
    recorded: Components = {},
  ): Promise<FileReview> {
    const reader = await TargetFile.open(file, Object.values(targets));
    const parts = Object.entries(targets).map(([component, target]): Part => {
      const [run, proposed] = [
        runTextsOf(proposal.state, component),
        proposal.candidate.components[component],
      ];
      const { text } = reader.placeOf(target, source);
      return { component, target, review: reopen(run, proposed ?? "", text, recorded[component]) };
    });
    return new FileReview(reader, proposal, source, parts);
  }

  get file(): string {
    return this.reader.file;
  }

  /** Why the targets can't be found in the file as it is now, while the user is in the middle of an edit. */
  get trouble(): Problem | undefined {
    return this.timeline.present.record.trouble;
  }

  /** What the file holds now, by component. */
  get texts(): Components {
    return this.textsWith([]);
  }

  /** The same without the user's typing: the seed, and the hunks that were accepted. */
  get bases(): Components {
    return Object.fromEntries(this.parts.map(({ component, review }) => [component, review.base]));
  }

  /** What it would hold once these hunks are accepted. */
  textsWith(hunks: readonly FileHunk[], side: Side = "both"): Components {
    return Object.fromEntries(this.parts.map((part) => [part.component, textWith(part, hunks, side)]));
  }

  /** In the order of the task's components, and then of their texts. */
  get openHunks(): FileHunk[] {
    return (this.known.hunks ??= this.trouble
      ? []
      : this.parts.flatMap((part, at) => this.hunksIn(part, at)));
  }

  /** The hunks that need no choice between two sides, and touch no frozen line. */
  get cleanHunks(): FileHunk[] {
    return this.openHunks.filter(({ hunk, frozen }) => !hunk.conflict && frozen === undefined);
  }

  /** A conflict shows as the proposal in place of the user's words, so that both are in view. */
  get preview(): Preview {
    if (this.known.preview) return this.known.preview;
    const whole = this.previewWith(this.openHunks.filter(({ frozen }) => frozen === undefined));
    return (this.known.preview = whole.trouble ? this.previewWith(this.cleanHunks) : whole);
  }

  sidesOf(hunk: FileHunk): Sides {
    return (this.parts.find(({ component }) => component === hunk.change.component) as Part).review.sidesOf(
      hunk.hunk,
    );
  }

  /** Why these hunks can't be accepted together, as the end of "That would …". */
  faultOf(hunks: readonly FileHunk[], side: Side = "both"): string | undefined {
    return this.parts.flatMap((part) => {
      if (hunksOf(part, hunks).length === 0) return [];
      const target = { ...part.target, frozen: this.frozen[part.component] };
      return faultOfMix(target, this.reader.placeOf(target, this.source), textWith(part, hunks, side)) ?? [];
    })[0];
  }

  /** The file once these hunks are accepted. Throws if that would break the prompt, or can't be encoded. */
  written(hunks: readonly FileHunk[], side: Side = "both"): Written {
    if (this.trouble) throw this.trouble;
    const fault = this.faultOf(hunks, side);
    if (fault !== undefined) throw new Problem("input", `That would ${fault}. Nothing was changed.`);
    const parts = this.parts.map((part) => ({
      ...part,
      review: part.review.accept(hunksOf(part, hunks), side),
    }));
    const changes = parts.map(({ target, review }) => ({ target, text: review.live }));
    const { source, targets } = this.reader.rewritten(this.source, changes);
    const placed = parts.map((part, at) => ({ ...part, target: targets[at] ?? part.target }));
    return {
      source,
      targets: Object.fromEntries(placed.map((one) => [one.component, one.target])),
      parts: placed,
    };
  }

  /** Call before what `written` gave goes into the file, so that it is not taken for typing. */
  expect(written: Written | undefined): void {
    this.expected = written;
  }

  /** Call with the file's text after every change to it. */
  follow(source: string, cause: Cause = "edit"): void {
    const { timeline, expected } = this;
    if (source === this.source) return;
    if (source === expected?.source) timeline.add(source, { parts: expected.parts }, "accept");
    else if (cause === "edit" || !timeline.travel(cause, source))
      timeline.add(source, timeline.recordOf(source) ?? this.recordAfter(source, cause), cause);
    [this.known, this.expected] = [{}, undefined];
  }

  /** Changes what is offered, and nothing in the file. */
  offer({
    proposal = this.proposal,
    rejected = this.rejected,
    frozen = this.frozen,
  }: {
    proposal?: Proposal;
    rejected?: ReadonlySet<string>;
    frozen?: Record<string, string[] | undefined>;
  }): void {
    // Kept, so that the ids of the hunks stay as they are.
    const parts = proposal === this.proposal ? this.known.parts : undefined;
    Object.assign(this, { proposal, rejected, frozen });
    this.known = { parts };
  }

  private get source(): string {
    return this.timeline.present.source;
  }

  private get parts(): Part[] {
    const { components } = this.proposal.candidate;
    return (this.known.parts ??= this.timeline.present.record.parts.map((part) => ({
      ...part,
      review: part.review.against(components[part.component] ?? ""),
    })));
  }

  private recordAfter(source: string, cause: Cause): FileRecord {
    try {
      const parts = this.parts.map(({ component, target, review }): Part => {
        const [place, run] = [
          this.reader.placeOf(target, source),
          runTextsOf(this.proposal.state, component),
        ];
        const { text } = place;
        // An undo of what was done before this review, or one of the run's own texts, is no typing.
        const isTyped = cause === "edit" && text !== run.seed && !run.candidates.includes(text);
        return {
          component,
          // Edits come one at a time, so an anchor that is renewed after each can't fall far behind.
          target: target.anchor ? { ...target, anchor: anchorAt(source, place) } : target,
          review:
            isTyped || text === review.live
              ? review.follow(text)
              : reopen(run, review.proposed, text, review.base),
        };
      });
      return { parts };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { parts: this.parts, trouble: error };
    }
  }

  private hunksIn({ component, review }: Part, index: number): FileHunk[] {
    const keyOf = ({ key }: OpenHunk): string => JSON.stringify([this.proposal.candidate.id, component, key]);
    const open = review.openHunks.filter((hunk) => !this.rejected.has(keyOf(hunk)));
    const changed = (frozen: string[] | undefined, hunks: OpenHunk[]): string[] =>
      frozen?.length ? frozenLinesChanged(frozen, review.live, review.textWith(hunks, "proposal").text) : [];
    // Frozen lines that the proposal only moves are safe, as long as both halves of the move are taken.
    const atRisk = changed(this.frozen[component], open);
    return open.map((hunk) => ({
      id: hunk.id * this.parts.length + index,
      key: keyOf(hunk),
      change: changeOf(component, review.base, review.proposed, hunk.pieces),
      hunk,
      frozen: changed(atRisk, [hunk])[0],
    }));
  }

  private previewWith(hunks: readonly FileHunk[]): Preview {
    try {
      if (this.trouble) throw this.trouble;
      const changes = this.parts.map((part) => ({
        target: part.target,
        ...part.review.textWith(hunksOf(part, hunks), "proposal"),
      }));
      const { source, targets } = this.reader.rewritten(this.source, changes);
      const ranges = changes.flatMap(({ target, ranges: inText }, at) => {
        const inFile = rangeFinder(source, this.reader.placeOf(targets[at] ?? target, source));
        return this.openHunks.flatMap(({ id, hunk }) => {
          const range = inText.get(hunk);
          return range ? [[id, inFile(range)] as const] : [];
        });
      });
      return { source, ranges: new Map(ranges) };
    } catch (error) {
      if (error instanceof Problem) return { source: this.source, ranges: new Map(), trouble: error };
      throw error;
    }
  }
}

function hunksOf({ component }: Part, hunks: readonly FileHunk[]): OpenHunk[] {
  return hunks.filter(({ change }) => change.component === component).map(({ hunk }) => hunk);
}

function textWith(part: Part, hunks: readonly FileHunk[], side: Side): string {
  return part.review.textWith(hunksOf(part, hunks), side).text;
}
