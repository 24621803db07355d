import type * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Span } from "../../targets/anchor";
import type { Place } from "../../targets/place";
import { TargetFile } from "../../targets/targetFile";
import { readTargets, type ConfiguredTarget } from "../../tasks/settings/readSettings";
import { textOfDocument, uriInFolder } from "./documents";
import type { SettingsDraft } from "./settingsDraft";

export interface PlacedTarget extends ConfiguredTarget {
  /** Undefined if it is lost or ambiguous, or the file doesn't parse. */
  place: Place | undefined;
  /** It is one of the strings that a `NAME.*` stands for. */
  isExpanded: boolean;
}

/** The configured targets in a document, where they are now. */
export async function targetsIn(
  draft: SettingsDraft,
  document: vscode.TextDocument,
): Promise<PlacedTarget[]> {
  const source = textOfDocument(document);
  const placed: PlacedTarget[] = [];
  for (const configured of readTargets(draft.raw)) {
    const { target: given } = configured;
    if (uriInFolder(draft.folder, given.file).fsPath !== document.uri.fsPath) continue;
    const reader = await TargetFile.open(given.file, [given]);
    try {
      const expanded = reader.expanded(given, source)?.map(([, target]) => target);
      for (const target of expanded ?? [given])
        placed.push({
          ...configured,
          target,
          place: reader.placeOf(target, source),
          isExpanded: Boolean(expanded),
        });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      placed.push({ ...configured, place: undefined, isExpanded: false });
    }
  }
  return placed;
}

export function overlaps(one: Span | undefined, other: Span | undefined): boolean {
  return one !== undefined && other !== undefined && one.start <= other.end && other.start <= one.end;
}
