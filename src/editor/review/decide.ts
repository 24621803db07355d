import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { FileHunk, FileReview } from "../../review/fileReview";
import { partnersOf } from "../../review/safeMixes";
import { counted } from "../../text/figures";
import type { CommandName } from "../names";
import { asPlainText } from "../views/problemReporter";
import { noteMilestone } from "../views/walkthrough";
import { editorOf, goTo, placedHunks } from "./cursor";
import { nameOf, previewUriOf, tabsOf } from "./previews";
import type { Reviews } from "./reviews";
import type { ReviewSession, Shown } from "./session";
import { closeDiff, showDiff, showFile } from "./tabs";

/** To accept a conflict is to keep both sides, which loses nothing. */
export type Decision = "accept" | "useProposal" | "reject";

export const MIX_NOTICE = "This mix of hunks has not been scored";

/** @param keys of hunks in the file that is shown */
export async function decide(
  reviews: Reviews,
  shown: Shown,
  decision: Decision,
  keys: string[],
): Promise<void> {
  const { session, review } = shown;
  const select = (one: FileReview): FileHunk[] => one.openHunks.filter(({ key }) => keys.includes(key));
  const placed = placedHunks(review);
  const index = placed.findIndex(({ hunk }) => keys.includes(hunk.key));
  if (index < 0) return;
  if (decision === "reject") session.history.reject(session.candidateId, select(review));
  else {
    session.readFrozenLines();
    if (isRefused(reviews, shown, decision, select(review))) return;
    await accept(reviews, session, select, decision);
  }
  await moveOn(
    reviews,
    shown,
    placed.slice(index + 1).map(({ hunk }) => hunk.key),
  );
}

export async function decideAll(
  reviews: Reviews,
  shown: Shown,
  decision: "accept" | "reject",
): Promise<void> {
  const { session } = shown;
  if (decision === "reject") {
    session.history.reject(session.candidateId, session.openHunks);
    await moveOn(reviews, shown, [], "even in trouble");
    return;
  }
  const hasChanged = await accept(reviews, session, session.allOf, "accept");
  const notice = whatIsLeft(session.openHunks, hasChanged);
  if (notice) void vscode.window.showWarningMessage(notice);
  await moveOn(reviews, shown, []);
}

/** Undoes or redoes the latest thing that the user did, whether or not it changed a file. */
export async function travel(reviews: Reviews, shown: Shown, cause: "undo" | "redo"): Promise<void> {
  const { session } = shown;
  const step = cause === "undo" ? session.history.toUndo : session.history.toRedo;
  if (!step && cause === "redo") return;
  const [wasOpen, placed] = [new Set(session.openHunks.map(({ key }) => key)), placedHunks(shown.review)];
  if (step?.kind === "rejection") {
    session.history.travel(cause);
    if (step.candidateId !== session.candidateId && cause === "undo")
      if (await reviews.turnTo(session, [step.candidateId])) return;
  } else {
    // The editor undoes only in the file that has the focus.
    await showFile({ session, review: step?.file ?? shown.review });
    await vscode.commands.executeCommand(cause);
  }
  reviews.refresh(session);
  const isBack = ({ key }: FileHunk): boolean => !wasOpen.has(key);
  const reopened = session.reviews.filter(({ openHunks }) => openHunks.some(isBack));
  for (const review of reopened.toSorted((one) => (one === shown.review ? 1 : -1)))
    await showDiff({ session, review }, { at: placedHunks(review).find(({ hunk }) => isBack(hunk)) });
  if (reopened.length > 0) return;
  const keys = placed.map(({ hunk }) => hunk.key);
  const settled = keys.findIndex((key) => !shown.review.openHunks.some((hunk) => hunk.key === key));
  if (step?.kind !== "rejection" && tabsOf(nameOf(shown)).length > 0) await showDiff(shown, { at: null });
  if (settled >= 0) await moveOn(reviews, shown, keys.slice(settled + 1));
}

async function accept(
  reviews: Reviews,
  session: ReviewSession,
  select: (review: FileReview) => FileHunk[],
  decision: "accept" | "useProposal",
): Promise<boolean> {
  const files = await session.accept(select, decision === "accept" ? "both" : "proposal");
  reviews.saveTogether.add(session.runFolder, files);
  if (files.length > 0) noteMilestone("hasAccepted");
  return files.length > 0;
}

/** Half of a move is refused, with an offer to take all of it. */
function isRefused(reviews: Reviews, shown: Shown, decision: Decision, hunks: FileHunk[]): boolean {
  const [[hunk], side] = [hunks, decision === "accept" ? ("both" as const) : ("proposal" as const)];
  const fault = shown.review.faultOf(hunks, side);
  if (fault === undefined || !hunk) return false;
  const partners = partnersOf(shown.review, hunk, side);
  if (partners.length === 0) throw new Problem("input", `That would ${fault}. Nothing was changed.`);
  const message = `Alone, that would ${fault}. It goes with ${counted(partners.length, "other hunk")}.`;
  const keys = [hunk, ...partners].map(({ key }) => key);
  void vscode.window
    .showWarningMessage(asPlainText(message), "Accept Them Together")
    .then(async (pressed) => {
      const command: CommandName = decision === "accept" ? "gepa.review.accept" : "gepa.review.useProposal";
      if (pressed) await vscode.commands.executeCommand(command, previewUriOf(shown), keys);
    });
  reviews.refresh(shown.session);
  return true;
}

function whatIsLeft(hunks: readonly FileHunk[], hasChanged: boolean): string | undefined {
  const frozen = hunks.filter((hunk) => hunk.frozen !== undefined).length;
  const conflicts = hunks.filter(({ hunk, frozen }) => hunk.conflict && frozen === undefined).length;
  const halves = hunks.length - frozen - conflicts;
  const parts = [
    conflicts > 0 && `${counted(conflicts, "conflict")} with your edits`,
    frozen > 0 && `${counted(frozen, "hunk")} that would change frozen lines`,
    halves > 0 && `${counted(halves, "hunk")} that would break the prompt without the rest`,
  ].filter((part) => part !== false);
  if (parts.length === 0) return undefined;
  const advice = conflicts > 0 ? " Above each conflict, choose what to keep." : "";
  return `${hasChanged ? "" : "Nothing was changed. "}Accept All skipped ${new Intl.ListFormat("en").format(parts)}.${advice}`;
}

/**
 * Closes the tabs that have nothing left, and brings the next hunk into view.
 * @param below the keys of the hunks that followed the settled one
 */
async function moveOn(
  reviews: Reviews,
  shown: Shown,
  below: string[],
  closes?: "even in trouble",
): Promise<void> {
  const { session, review } = shown;
  reviews.refresh(session);
  const isSettled = ({ openHunks, trouble }: FileReview): boolean =>
    openHunks.length === 0 && (!trouble || !!closes);
  for (const one of session.reviews.filter(isSettled).sort((one) => (one === review ? 1 : -1)))
    await closeDiff({ session, review: one });
  reviews.refresh(session);
  const next = isSettled(review) ? session.reviews.find((one) => !isSettled(one)) : review;
  if (!next) {
    if (session.mix) void offerToScore(session);
    return;
  }
  const [placed, onward] = [placedHunks(next), { session, review: next }];
  const at = placed.find(({ hunk }) => below.includes(hunk.key)) ?? placed[0];
  await (editorOf(onward) ? goTo(onward, at) : showDiff(onward, { at }));
}

async function offerToScore(session: ReviewSession): Promise<void> {
  if (await session.scoredMix()) return;
  if (await vscode.window.showInformationMessage(`${MIX_NOTICE}.`, "Score this mix"))
    await vscode.commands.executeCommand("gepa.scoreMix" satisfies CommandName, session.runFolder);
}
