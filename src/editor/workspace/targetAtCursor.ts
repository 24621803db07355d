import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Span } from "../../targets/anchor";
import type { Target } from "../../targets/target";
import { selectionTarget, stringTargetAt } from "../../targets/targetAt";
import { TargetFile } from "../../targets/targetFile";
import { choose } from "../setup/questions";
import { asPlainText } from "../views/problemReporter";
import { nameInFolder, selectionIn, textOfDocument } from "./documents";

/** A string of a word or two is as likely to be where the cursor happened to rest. */
const LIKE_A_PROMPT = /\S\s+\S+\s+\S|[^]{40}/;

/** The string at the cursor, else the selection, else the whole file. */
export async function targetAtCursor(
  folder: vscode.WorkspaceFolder,
  document: vscode.TextDocument,
  span: Span | undefined,
): Promise<Target> {
  const [file, source] = [nameInFolder(folder, document.uri), textOfDocument(document)];
  const plain = selectionTarget(file, source, span);
  const selectsAll = span && span.end > span.start && !plain.anchor;
  if (!span || selectsAll || source.trim() === "") return plain;
  const reader = await TargetFile.open(file);
  try {
    const string = stringTargetAt(reader, source, span);
    const text = string && reader.placeOf(string, source).text;
    if (!string || text === undefined) return plain;
    if (LIKE_A_PROMPT.test(text)) return string;
    return await choose("What should be optimized?", [
      { label: "The string at the cursor", description: JSON.stringify(text), value: string },
      { label: plain.anchor ? "The selection" : "The whole file", value: plain },
    ]);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return instead(error, file, document);
  }
}

/** The notification doesn't block, so the user can select the text before answering. */
async function instead(problem: Problem, file: string, document: vscode.TextDocument): Promise<Target> {
  const message = `${asPlainText(problem.message)} You can select text and optimize it as it is written, escapes and all.`;
  const pressed = await vscode.window.showWarningMessage(message, "Use the Selection", "Use the Whole File");
  if (!pressed) throw new vscode.CancellationError();
  if (pressed === "Use the Whole File") return { file };
  const span = selectionIn(document);
  if (!span || span.start === span.end) return instead(problem, file, document);
  return selectionTarget(file, textOfDocument(document), span);
}
