import { basename } from "node:path";
import * as vscode from "vscode";
import { Problem } from "../../problem";
import { REVIEW_SCHEME } from "../names";
import type { Shown } from "./session";

/** A preview's URI says all that it shows, so that it can be built again. */
export interface PreviewName {
  run: string;
  candidate: string;
  file: string;
}

export function nameOf({ session, review }: Shown): PreviewName {
  return { run: session.runFolder, candidate: session.candidateId, file: review.file };
}

export function previewUriOf(shown: Shown): vscode.Uri {
  const name = nameOf(shown);
  const query = new URLSearchParams({ ...name }).toString();
  return vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `/${basename(name.file)}`, query });
}

export function nameOfPreview(preview: vscode.Uri): PreviewName {
  const query = new URLSearchParams(preview.query);
  return {
    run: query.get("run") ?? "",
    candidate: query.get("candidate") ?? "",
    file: query.get("file") ?? "",
  };
}

/** The preview that a command was called on, or else the one in view. */
export function previewFor(uri: vscode.Uri | undefined): vscode.Uri {
  // Just after a click in the panel its group may still count as active, though the keys go to the diff.
  const { activeTabGroup, all } = vscode.window.tabGroups;
  const inView = [activeTabGroup, ...all].map(({ activeTab }) => previewIn(activeTab)).find(Boolean);
  const preview = uri?.scheme === REVIEW_SCHEME ? uri : inView;
  if (!preview) throw new Problem("input", "Open a candidate's review first.");
  return preview;
}

export function previewIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === REVIEW_SCHEME
    ? tab.input.modified
    : undefined;
}

/** The tabs whose previews have these parts of a name. */
export function tabsOf(wanted: Partial<PreviewName>): vscode.Tab[] {
  return allTabs().filter((tab) => {
    const preview = previewIn(tab);
    const name = preview && { ...nameOfPreview(preview) };
    return name && Object.entries(wanted).every(([key, value]) => name[key as keyof PreviewName] === value);
  });
}

export function columnOf(file: vscode.Uri): vscode.ViewColumn {
  const tab = allTabs().find(
    ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === file.toString(),
  );
  return tab?.group.viewColumn ?? vscode.ViewColumn.One;
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}
