import * as vscode from "vscode";
import { leaderOf } from "../../record/scores";
import { isMix } from "../../record/state";
import { evidenceFor, evidenceText, rowsQuotedIn } from "../../reports/evidence";
import { versionName } from "../../reports/names";
import { candidateScoreText } from "../../reports/scores";
import { todayInShort, todaySentence } from "../../reports/standingText";
import type { FileHunk } from "../../review/fileReview";
import { REVIEW_SCHEME, type CommandName } from "../names";
import type { Runner } from "../run/runner";
import { lensAt, lensText } from "../views/lens";
import { editorOf, hunkAtCursor, placedHunks, type PlacedHunk } from "./cursor";
import { MIX_NOTICE } from "./decide";
import { nameOfPreview } from "./previews";
import type { Reviews } from "./reviews";
import type { ReviewSession, Shown } from "./session";

/** Without arguments, a command gets the preview and the hunk's id. */
type Lens = [title: string, command?: CommandName, tooltip?: string, args?: unknown[]];

const REASON_LENGTH = 80;

/** Above each hunk of a preview: Accept and Reject, its evidence, and why it was proposed. */
export class HunkLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  /** Where a line of the file holds several hunks, it frames the one that the lenses are for. */
  private readonly frame = vscode.window.createTextEditorDecorationType({
    borderStyle: "solid",
    borderWidth: "1px",
    borderColor: new vscode.ThemeColor("focusBorder"),
  });
  private hasSharedLines = false;
  private readonly parts: vscode.Disposable;

  constructor(
    private readonly reviews: Reviews,
    runner: Runner,
  ) {
    let wasLive = false;
    this.parts = vscode.Disposable.from(
      vscode.languages.registerCodeLensProvider({ scheme: REVIEW_SCHEME }, this),
      reviews.onDidChange(() => this.changed.fire()),
      // A mix may be scored while its review is open.
      runner.onDidChange(({ isLive, state }) => {
        const isScoring = isLive && isMix(state);
        if (isScoring !== wasLive) this.changed.fire();
        wasLive = isScoring;
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (this.hasSharedLines && textEditor.document.uri.scheme === REVIEW_SCHEME) this.changed.fire();
      }),
      this.frame,
      this.changed,
    );
  }

  async provideCodeLenses({ uri, lineCount }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const shown = await this.reviews.shownIn(uri);
    const { session, review } = shown;
    const at =
      (line: number, id?: number) =>
      ([title, command, tooltip, args = [uri, id]]: Lens): vscode.CodeLens =>
        lensAt(Math.min(line, lineCount - 1), title, command, args, tooltip);
    const { run, candidate } = nameOfPreview(uri);
    if (candidate !== session.candidateId)
      return [
        lensAt(0, `Review ${versionName(session.run.state, candidate)} again`, "gepa.reviewCandidate", [
          run,
          candidate,
        ]),
      ];
    const forAll = await lensesForAll(session);
    const { trouble } = review.preview;
    if (trouble) return [lensAt(0, `$(warning) ${lensText(trouble.message)}`)];

    const byLine = new Map<number, PlacedHunk[]>();
    for (const placed of placedHunks(review))
      byLine.set(placed.range.start.line, [...(byLine.get(placed.range.start.line) ?? []), placed]);
    const [first] = byLine.keys();
    const [choices, notes, framed] = [[], [], []] as [vscode.CodeLens[], vscode.CodeLens[], vscode.Range[]];
    for (const [line, hunks] of byLine) {
      // Lenses don't wrap, so a line shows those of one hunk, and a way to the others.
      const { hunk, range } = hunkAtCursor(shown, hunks) as PlacedHunk;
      const number = hunks.findIndex((placed) => placed.hunk === hunk) + 1;
      const next = hunks[number % hunks.length]?.hunk.id;
      const step: Lens = [
        `${number} of ${hunks.length} $(chevron-right)`,
        "gepa.review.nextHunk",
        "Go to the next hunk on this line",
        [uri, next],
      ];
      choices.push(
        ...[...choicesFor(shown, hunk), ...(hunks.length > 1 ? [step] : [])].map(at(line, hunk.id)),
      );
      notes.push(...notesOn(session, hunk).map(at(line, hunk.id)));
      if (hunks.length > 1) framed.push(range);
    }
    this.hasSharedLines = framed.length > 0;
    editorOf(shown)?.setDecorations(this.frame, framed);
    // Where they share a line, what settles a hunk comes first, so that a narrow editor cuts off only the rest.
    return first === undefined ? [] : [...choices, ...forAll.map(at(Math.max(0, first - 1))), ...notes];
  }

  dispose(): void {
    this.parts.dispose();
  }
}

async function lensesForAll(session: ReviewSession): Promise<Lens[]> {
  const { run, runFolder, candidateId, today } = session;
  const { state } = run;
  const several = session.openHunks.length > 1;
  const next = state.candidates.find(({ id }) => id === session.othersOnFrontier[0]);
  const lenses: (Lens | false | undefined)[] = [
    several && ["Accept All", "gepa.review.acceptAll"],
    several && ["Reject All", "gepa.review.rejectAll"],
    session.mix && (await mixLens(session)),
    next && [
      `Next: ${versionName(state, next.id)}`,
      "gepa.review.next",
      `Also on the frontier, with ${candidateScoreText(state, next)}`,
    ],
    state.verdict &&
      state.verdict.status !== "no-change" &&
      leaderOf(state)?.id === candidateId && [
        `Whole text: ${todayInShort(state, today)}`,
        "gepa.openRun",
        todaySentence(state, today),
        [runFolder],
      ],
  ];
  return lenses.filter((lens) => Array.isArray(lens));
}

async function mixLens(session: ReviewSession): Promise<Lens> {
  const scored = await session.scoredMix();
  if (!scored) return ["$(beaker) Not yet scored: Score this mix", "gepa.scoreMix", `${MIX_NOTICE}.`];
  const score = scored.mix?.score ?? "Scoring this mix…";
  return [`$(beaker) ${score}`, "gepa.openRun", scored.sentence, [scored.folder]];
}

function choicesFor({ session, review }: Shown, hunk: FileHunk): Lens[] {
  const reject: Lens = ["$(close) Reject", "gepa.review.reject"];
  if (hunk.frozen !== undefined) {
    const proposal = `It proposes:\n${hunk.change.lines.join("\n") || "to remove them"}`;
    const args = [session.uriOf(review), hunk.frozen];
    return [
      ["$(lock) Skipped: it changes frozen lines"],
      reject,
      ["Unfreeze", "gepa.unfreeze", proposal, args],
    ];
  }
  const scope: Lens[] =
    hunk.hunk.isRewrite && hunk.change.removed.length > 1 ? [["Rewritten as a whole"]] : [];
  if (!hunk.hunk.conflict) return [["$(check) Accept", "gepa.review.accept"], reject, ...scope];
  const keepBoth: Lens = ["Keep Both", "gepa.review.accept", "Adds the proposal after your words"];
  return [
    ["Keep Mine", "gepa.review.reject", "Keeps your words, which are marked as removed"],
    ["Use Proposal", "gepa.review.useProposal", "Puts what is marked as added in place of your words"],
    ...(review.sidesOf(hunk).hasBoth ? [keepBoth] : []),
    ["$(warning) Conflict with your edit"],
  ];
}

function notesOn({ run, candidateId }: ReviewSession, { change, frozen }: FileHunk): Lens[] {
  if (frozen !== undefined) return [];
  const evidence = evidenceFor(run.state, candidateId, change);
  const [measured, reason] = [evidenceText(evidence), evidence.reasons.join(" ")];
  const why = reason && `${measured ?? "Why"}: ${lensText(reason, REASON_LENGTH)}`;
  const quoted = rowsQuotedIn(run.state, candidateId, change);
  const lenses: (Lens | false)[] = [
    quoted > 0 && [
      `$(table) Holds ${quoted} of your rows`,
      undefined,
      "Accepting it copies them into your prompt.",
    ],
    Boolean(why || measured) && [why || (measured ?? ""), "gepa.review.explain", reason || "Show the rows"],
  ];
  return lenses.filter((lens) => Array.isArray(lens));
}
