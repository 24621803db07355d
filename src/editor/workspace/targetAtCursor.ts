import * as vscode from "vscode";
import type { Problem } from "../../problem";
import type { Span } from "../../targets/anchor";
import { isWholePrompt } from "../../targets/fileKinds";
import { hasFormat } from "../../targets/formats";
import { promptAt, type FoundString, type Pointed } from "../../targets/promptAt";
import type { Target } from "../../targets/target";
import { selectionTarget } from "../../targets/targetAt";
import { TargetFile } from "../../targets/targetFile";
import { lineAt } from "../../text/lines";
import { choose, type Choice } from "../setup/questions";
import { lensText } from "../views/lens";
import { asPlainText } from "../views/problemReporter";
import { nameInFolder, selectionIn, textOfDocument } from "./documents";

export async function pointedIn(
  folder: vscode.WorkspaceFolder,
  document: vscode.TextDocument,
  span: Span | undefined,
): Promise<Pointed> {
  const source = textOfDocument(document);
  return promptAt(await TargetFile.open(nameInFolder(folder, document.uri)), source, span);
}

/**
 * What is pointed at, or the user's choice where that is in doubt.
 * @param whole what the whole file would be taken as
 */
export async function targetAtCursor(
  document: vscode.TextDocument,
  { sure, near, others, plain, problem }: Pointed,
  whole: Target = { file: plain.file },
): Promise<Target> {
  if (sure) return sure;
  // Where no string can be read, it is the selection itself that was refused.
  if (problem && !hasFormat(plain.file)) throw problem;
  if (problem) return instead(problem, plain.file, document);
  const source = textOfDocument(document);
  const choiceOf = ({ target, start, text }: FoundString): Choice<Target> => ({
    label: lensText(target.name ?? "A string"),
    description: `line ${lineAt(source, start) + 1}`,
    detail: lensText(text),
    value: target,
  });
  const asWritten = isWholePrompt(plain.file, source) ? undefined : "Rewritten as it stands, code and all";
  return choose(
    "What should be optimized?",
    [
      ...near.map(choiceOf),
      ...(plain.anchor ? [{ label: "The selection", detail: asWritten, value: plain }] : []),
      ...others.map(choiceOf),
      {
        label: "The whole file",
        description: plain.file,
        detail: whole.outputSchema ? "As an output schema" : asWritten,
        value: whole,
      },
    ],
    hasFormat(plain.file)
      ? "To optimize something else, point at it or select it first"
      : "Strings can't be read in this kind of file. To optimize a part of its code, select those lines first",
  );
}

/** The notification doesn't block, so the user can select the text before answering. */
async function instead(problem: Problem, file: string, document: vscode.TextDocument): Promise<Target> {
  const message = `${asPlainText(problem.message)} You can select text and optimize just that.`;
  const pressed = await vscode.window.showWarningMessage(message, "Use the Selection", "Use the Whole File");
  if (!pressed) throw new vscode.CancellationError();
  if (pressed === "Use the Whole File") return { file };
  const span = selectionIn(document);
  if (!span || span.start === span.end) return instead(problem, file, document);
  return selectionTarget(file, textOfDocument(document), span);
}
