import { cpSync, existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { folderUrl, installExtension, settingsPath } from "../../../scripts/tools/codeServer";
import { VSIX } from "../../../scripts/tools/paths";
import { temporaryFolder } from "./folders";
import { type SessionOptions, startSession } from "./session";
import { findEditor } from "./versions";
import { Workbench } from "./workbench";

export interface EditorOptions extends SessionOptions {
  /** A folder, which is opened in place, or the files of a new one by their paths. */
  workspace: string | Record<string, unknown>;
  /** The files of one more extension to install. */
  extension?: Record<string, unknown>;
}

export type Editor = Awaited<ReturnType<typeof launchEditor>>;

/** The editor that was launched last. */
export const launched: { workbench?: Workbench } = {};

let installed: Promise<string> | undefined;

/** A real VS Code with the packaged extension installed, showing a workspace. */
export async function launchEditor(options: EditorOptions) {
  const workspace =
    typeof options.workspace === "string" ? resolve(options.workspace) : temporaryFolder(options.workspace);
  const extensions = withExtension(await (installed ??= install()), options.extension);
  const { server, page, profile, logs, close } = await startSession(extensions, options);
  const workbench = (launched.workbench = new Workbench(page));
  try {
    await page.goto(folderUrl(server, workspace));
    await workbench.ready();
  } catch (error) {
    await close();
    throw error;
  }
  return { page, workbench, workspace, userSettingsPath: settingsPath(profile), logs, close };
}

async function install(): Promise<string> {
  const vsix = resolve(process.env.GEPA_VSIX ?? VSIX);
  if (!existsSync(vsix)) throw new Error(`There is no ${vsix}. Run \`npm run package\` first.`);
  const extensions = temporaryFolder();
  await installExtension(await findEditor(), { folder: temporaryFolder(), extensions }, vsix);
  return extensions;
}

function withExtension(installed: string, files: Record<string, unknown> | undefined): string {
  if (!files) return installed;
  const extensions = temporaryFolder();
  cpSync(installed, extensions, { recursive: true });
  cpSync(temporaryFolder(files), join(extensions, "test.other-1.0.0"), { recursive: true });
  // Without its list, VS Code takes every folder that it finds.
  rmSync(join(extensions, "extensions.json"));
  return extensions;
}
