import * as vscode from "vscode";
import { REVIEW_SCHEME, type CommandName } from "../names";
import type { Reviews } from "./reviews";

/** Accept and Reject above each hunk of a preview. */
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
    const { review } = await this.reviews.sessionOf(uri);
    const hunks = review.openHunks;
    const leading = hunks.find(({ conflict }) => !conflict) ?? hunks[0];
    return hunks.flatMap((hunk) => {
      const line = Math.min(review.lineInPreview(hunk), lineCount - 1);
      const lens = (title: string, command: CommandName | "", tooltip?: string): vscode.CodeLens =>
        new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          title,
          command,
          tooltip,
          arguments: [uri, hunk.id],
        });
      const own = hunk.conflict
        ? [
            lens("$(warning) Conflict with your edit above", ""),
            lens("Keep Mine", "gepa.review.reject"),
            ...(hunk.lines.length > 0
              ? [lens("Keep Both", "gepa.review.accept", `Adds below yours:\n${hunk.lines.join("\n")}`)]
              : []),
          ]
        : [lens("$(check) Accept", "gepa.review.accept"), lens("$(close) Reject", "gepa.review.reject")];
      const forAll = [
        lens("Accept All", "gepa.review.acceptAll"),
        lens("Reject All", "gepa.review.rejectAll"),
      ];
      return hunk === leading && hunks.length > 1 ? [...own, ...forAll] : own;
    });
  }

  dispose(): void {
    this.parts.dispose();
  }
}
