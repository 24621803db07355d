import * as vscode from "vscode";
import { Problem } from "../../problem";
import { evidenceDetails, evidenceFor } from "../../reports/evidence";
import type { FileHunk } from "../../review/fileReview";
import type { CommandName } from "../names";
import { choose } from "../setup/questions";
import { lensText } from "../views/lens";
import type { RunPanel } from "../views/panel";
import { saveDocument } from "../workspace/documents";
import { editorOf, goTo, hunkAtCursor, isInView, placedHunks } from "./cursor";
import { decide, decideAll, travel, type Decision } from "./decide";
import { previewFor, previewIn } from "./previews";
import type { Reviews } from "./reviews";
import type { Shown } from "./session";
import { showDiff } from "./tabs";

type Command = (uri?: unknown, which?: unknown) => Promise<void>;

/** Each takes a preview, or else the one in view. Some take a hunk's id or hunks' keys, or else the one at the cursor. */
export function reviewCommands(
  reviews: Reviews,
  panel: RunPanel,
): Record<Extract<CommandName, `gepa.review.${string}`>, Command> {
  const inTab =
    (work: (shown: Shown, which: unknown) => Promise<void> | void): Command =>
    (uri, which) => {
      const preview = previewFor(uri instanceof vscode.Uri ? uri : undefined);
      return reviews.inTurn(async () => work(await reviews.shownIn(preview), which));
    };
  const deciding = (decision: Decision): Command =>
    inTab(async (shown, which) => {
      const named = hunksNamed(shown, which);
      const hunks = named ?? (await visibleAtCursor(shown));
      const conflict =
        !named && decision === "accept" && hunks.find(({ hunk, frozen }) => hunk.conflict && !frozen);
      const chosen = conflict ? await chooseSide(shown, conflict) : decision;
      await decide(
        reviews,
        shown,
        chosen,
        hunks.map(({ key }) => key),
      );
    });
  return {
    "gepa.review.accept": deciding("accept"),
    "gepa.review.useProposal": deciding("useProposal"),
    "gepa.review.reject": deciding("reject"),
    "gepa.review.acceptAll": inTab((shown) => decideAll(reviews, shown, "accept")),
    "gepa.review.rejectAll": inTab((shown) => decideAll(reviews, shown, "reject")),
    "gepa.review.next": inTab((shown) => stepCandidate(reviews, shown, 1)),
    "gepa.review.previous": inTab((shown) => stepCandidate(reviews, shown, -1)),
    "gepa.review.nextHunk": inTab((shown, which) => stepHunk(shown, 1, hunksNamed(shown, which)?.[0])),
    "gepa.review.previousHunk": inTab((shown) => stepHunk(shown, -1)),
    "gepa.review.explain": inTab((shown, which) => {
      const { run, candidateId, runFolder } = shown.session;
      const hunk = hunksNamed(shown, which)?.[0] ?? hunkAtCursor(shown)?.hunk;
      const details = hunk && evidenceDetails(evidenceFor(run.state, candidateId, hunk.change));
      if (details) panel.show(panel.run?.journal.folder === runFolder ? panel.run : run, details);
    }),
    "gepa.review.undo": (from) =>
      reviews.inTurn(async () => {
        const closed = reviews.justClosedOn(vscode.window.activeTextEditor?.document.uri);
        // The key is bound by a file's name, which another file may have too.
        if (!closed && from === "in the file" && !isPreviewActive())
          await vscode.commands.executeCommand("undo");
        else await travel(reviews, closed ?? (await reviews.shownIn(undefined)), "undo");
      }),
    "gepa.review.redo": inTab((shown) => travel(reviews, shown, "redo")),
    "gepa.review.save": inTab(async ({ session }) => {
      for (const review of session.reviews)
        await saveDocument(await vscode.workspace.openTextDocument(session.uriOf(review)));
    }),
  };
}

function isPreviewActive(): boolean {
  return previewIn(vscode.window.tabGroups.activeTabGroup.activeTab) !== undefined;
}

function hunksNamed({ review }: Shown, which: unknown): FileHunk[] | undefined {
  if (Array.isArray(which)) return review.openHunks.filter(({ key }) => which.includes(key));
  return typeof which === "number" ? review.openHunks.filter(({ id }) => id === which) : undefined;
}

/** A key never settles a hunk that is off screen. It brings it into view, and the next press settles it. */
async function visibleAtCursor(shown: Shown): Promise<FileHunk[]> {
  const inView = placedHunks(shown.review).filter((placed) => isInView(shown, placed));
  const nearest = hunkAtCursor(shown);
  if (nearest && inView.some(({ hunk }) => hunk === nearest.hunk)) return [nearest.hunk];
  await goTo(shown, hunkAtCursor(shown, inView) ?? nearest);
  return [];
}

function chooseSide({ review }: Shown, conflict: FileHunk): Promise<Decision> {
  const { mine, proposal, hasBoth } = review.sidesOf(conflict);
  const detailOf = (text: string): string => lensText(text) || "(no text)";
  return choose<Decision>("This hunk conflicts with your edit. What should stay?", [
    ...(hasBoth
      ? [{ label: "Keep Both", detail: "Yours, and then the proposal", value: "accept" as const }]
      : []),
    { label: "Keep Mine", detail: detailOf(mine), value: "reject" },
    { label: "Use Proposal", detail: detailOf(proposal), value: "useProposal" },
  ]);
}

/** Goes round the frontier, in the order in which its candidates were made. */
async function stepCandidate(reviews: Reviews, { session }: Shown, by: 1 | -1): Promise<void> {
  const others = session.othersOnFrontier;
  if (others.length === 0) throw new Problem("input", "No other candidate is on the frontier.");
  if (!(await reviews.turnTo(session, by === 1 ? others : others.reverse())))
    void vscode.window.showInformationMessage("No other candidate of the frontier has a hunk left to offer.");
}

/** Goes round the hunks of every file. @param to a hunk to go to instead */
async function stepHunk(shown: Shown, by: 1 | -1, to?: FileHunk): Promise<void> {
  const { session } = shown;
  const all = session.reviews.flatMap((review) => placedHunks(review).map((at) => ({ review, at })));
  const current = hunkAtCursor(shown);
  const index = all.findIndex(({ at }) => at.hunk === (to ?? current?.hunk));
  const cursor = editorOf(shown)?.selection.active;
  // From between two hunks, the nearest may itself be the next.
  const isAhead =
    cursor && (by === 1 ? current?.range.start.isAfter(cursor) : current?.range.end.isBefore(cursor));
  const next = all.at((index + (to || isAhead ? 0 : by)) % all.length);
  if (next?.review === shown.review) await goTo(shown, next.at);
  else if (next) await showDiff({ session, review: next.review }, { at: next.at });
}
