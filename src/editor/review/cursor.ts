import * as vscode from "vscode";
import type { FileHunk, FileReview } from "../../review/fileReview";
import { previewUriOf } from "./previews";
import type { Shown } from "./session";

export interface PlacedHunk {
  hunk: FileHunk;
  /** In the preview. */
  range: vscode.Range;
}

/** Long enough for a busy remote machine. An editor that is closed meanwhile never answers, so it has an end. */
const EDITOR_WAIT_MS = 5000;

/** The hunk that the cursor was last put on. A removal has no text, and may share its place with the next hunk. */
const visited = new WeakMap<FileReview, string>();

/** The open hunks from top to bottom. */
export function placedHunks({ preview: { source, ranges }, openHunks }: FileReview): PlacedHunk[] {
  const lineStarts = [0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)];
  const positionOf = (offset: number): vscode.Position => {
    const line = lineStarts.findLastIndex((start) => start <= offset);
    return new vscode.Position(line, offset - (lineStarts[line] ?? 0));
  };
  return openHunks
    .map((hunk) => {
      const { start = 0, end = 0 } = ranges.get(hunk.id) ?? {};
      return { hunk, range: new vscode.Range(positionOf(start), positionOf(end)) };
    })
    .sort((one, other) => one.range.start.compareTo(other.range.start));
}

/** Of these hunks, the one that the cursor is in, or else the nearest. */
export function hunkAtCursor(shown: Shown, hunks = placedHunks(shown.review)): PlacedHunk | undefined {
  const cursor = editorOf(shown)?.selection.active ?? new vscode.Position(0, 0);
  const last = hunks.find(
    ({ hunk, range }) => hunk.key === visited.get(shown.review) && range.contains(cursor),
  );
  const distances = hunks.map((placed) => {
    const { start, end } = placed.range;
    const nearest = cursor.isBefore(start) ? start : cursor.isAfter(end) ? end : cursor;
    const [lines, characters] = [nearest.line - cursor.line, nearest.character - cursor.character];
    return { placed, lines: Math.abs(lines), characters: Math.abs(characters) };
  });
  return (
    last ??
    distances.sort((one, other) => one.lines - other.lines || one.characters - other.characters)[0]?.placed
  );
}

export function isInView(shown: Shown, { range }: PlacedHunk): boolean {
  const visible = editorOf(shown)?.visibleRanges;
  return !visible?.length || visible.some((part) => part.intersection(range));
}

/** Puts the cursor on a hunk, and resolves once that is on screen. */
export async function goTo(shown: Shown, placed: PlacedHunk | undefined): Promise<void> {
  const editor = editorOf(shown);
  if (!editor || !placed) return;
  visited.set(shown.review, placed.hunk.key);
  await until(
    vscode.workspace.onDidChangeTextDocument,
    () => editor.document.getText().replaceAll("\r\n", "\n") === shown.review.preview.source,
  );
  const { start, end } = placed.range;
  editor.selection = new vscode.Selection(start, start);
  const isWhollyInView = editor.visibleRanges.some(
    (part) => part.start.isBefore(start) && part.contains(end),
  );
  // The lenses and the removed lines are above the hunk's first line, so that goes to the middle.
  if (!isWhollyInView)
    editor.revealRange(new vscode.Range(start, start), vscode.TextEditorRevealType.InCenter);
  await until(vscode.window.onDidChangeTextEditorVisibleRanges, () => isInView(shown, placed));
}

export function editorOf(shown: Shown): vscode.TextEditor | undefined {
  const preview = previewUriOf(shown).toString();
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((one) => one?.document.uri.toString() === preview);
}

export function until(event: vscode.Event<unknown>, holds: () => boolean): Promise<void> {
  if (holds()) return Promise.resolve();
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const timer = setTimeout(end, EDITOR_WAIT_MS);
    const listener = event(() => {
      if (holds()) end();
    });
  });
}
