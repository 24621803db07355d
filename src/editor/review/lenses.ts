import * as vscode from "vscode";
import { evidenceFor, evidenceText, rowsQuotedIn } from "../../reports/evidence";
import { candidateScoreText } from "../../reports/scores";
import type { FileHunk } from "../../review/fileReview";
import { REVIEW_SCHEME, type CommandName } from "../names";
import { lensAt, lensText } from "../views/lens";
import { MIX_NOTICE, othersOnFrontier, type Reviews } from "./reviews";
import type { ReviewSession } from "./session";

type Lens = [title: string, command?: CommandName, tooltip?: string];

const [REASON_LENGTH, SNIPPET_LENGTH] = [80, 24];

/** Above each hunk of a preview: Accept and Reject, its evidence, and why it was proposed. */
export class HunkLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly parts: vscode.Disposable;

  constructor(private readonly reviews: Reviews) {
    this.parts = vscode.Disposable.from(
      vscode.languages.registerCodeLensProvider({ scheme: REVIEW_SCHEME }, this),
      reviews.onDidChange(() => this.changed.fire()),
      this.changed,
    );
  }

  async provideCodeLenses({ uri, lineCount }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { session, review } = await this.reviews.shownIn(uri);
    const { lines, trouble } = review.preview;
    if (trouble) return [lensAt(0, `$(warning) ${lensText(trouble.message)}`)];

    const lineOf = ({ id }: FileHunk): number => Math.min(lines.get(id) ?? 0, lineCount - 1);
    const at = (line: number, [title, command, tooltip]: Lens, id?: number): vscode.CodeLens =>
      lensAt(line, title, command, [uri, id], tooltip);
    const hunks = review.openHunks;
    const top = Math.max(0, Math.min(...hunks.map(lineOf)) - 1);
    return [
      ...(hunks.length > 0 ? lensesForAll(session) : []).map((lens) => at(top, lens)),
      ...hunks.flatMap((hunk) => {
        const sharesLine = hunks.some((other) => other !== hunk && lineOf(other) === lineOf(hunk));
        return lensesFor(session, hunk, sharesLine).map((lens) => at(lineOf(hunk), lens, hunk.id));
      }),
    ];
  }

  dispose(): void {
    this.parts.dispose();
  }
}

function lensesForAll(session: ReviewSession): Lens[] {
  const { state } = session.run;
  const several = session.reviews.flatMap(({ openHunks }) => openHunks).length > 1;
  const next = state.candidates.find(({ id }) => id === othersOnFrontier(session)[0]);
  const lenses: (Lens | false | undefined)[] = [
    several && ["Accept All", "gepa.review.acceptAll"],
    several && ["Reject All", "gepa.review.rejectAll"],
    session.mix && ["$(beaker) Not yet scored: Score this mix", "gepa.scoreMix", `${MIX_NOTICE}.`],
    next && [
      `Next: ${next.id}`,
      "gepa.review.next",
      `Also on the frontier, with ${candidateScoreText(state, next)}`,
    ],
  ];
  return lenses.filter((lens) => Array.isArray(lens));
}

/** @param sharesLine a string on one line of the file may hold many lines of text, so each hunk says which it is */
function lensesFor(
  { run, candidateId }: ReviewSession,
  { hunk, change }: FileHunk,
  sharesLine: boolean,
): Lens[] {
  if (hunk.conflict) {
    const keepBoth: Lens = ["Keep Both", "gepa.review.accept", `Adds below yours:\n${hunk.lines.join("\n")}`];
    return [
      ["$(warning) Conflict with your edit above"],
      ["Keep Mine", "gepa.review.reject"],
      ...(hunk.lines.length > 0 ? [keepBoth] : []),
    ];
  }
  const evidence = evidenceFor(run.state, candidateId, change);
  const reason = evidence.reasons.join(" ");
  const snippet = lensText([...change.added, ...change.removed].join(" "), SNIPPET_LENGTH);
  const why = reason && !sharesLine ? `: ${lensText(reason, REASON_LENGTH)}` : "";
  const quoted = rowsQuotedIn(run.state, candidateId, change);
  const mark: Lens = [
    `$(table) Holds ${quoted} of your rows`,
    undefined,
    "Accepting it copies them into your prompt.",
  ];
  return [
    [sharesLine ? `$(check) Accept “${snippet}”` : "$(check) Accept", "gepa.review.accept"],
    ["$(close) Reject", "gepa.review.reject"],
    ...(quoted > 0 ? [mark] : []),
    [evidenceText(evidence) + why, "gepa.review.explain", reason || "Show the rows"],
  ];
}
