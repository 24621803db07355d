import * as vscode from "vscode";
import type { Application } from "./editor/application";
import { COMMAND_NAMES, REVIEW_SCHEME } from "./editor/names";

export function activate(context: vscode.ExtensionContext): void {
  // Everything else loads on first use, which keeps activation instant.
  let loading: Promise<Application> | undefined;
  const application = (): Promise<Application> =>
    (loading ??= import("./editor/application").then(({ createApplication }) =>
      createApplication(context, previewChanged),
    ));

  const previewChanged = new vscode.EventEmitter<vscode.Uri>();
  context.subscriptions.push(
    previewChanged,
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await application()).previewOf(uri),
    }),
    ...COMMAND_NAMES.map((name) =>
      vscode.commands.registerCommand(name, async (...args: unknown[]) =>
        (await application()).execute(name, args),
      ),
    ),
  );
}
