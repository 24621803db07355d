import { type Command, findCodeServer } from "../../../scripts/tools/codeServer";
import { findOldestCodeServer, OLDEST_VSCODE } from "../../../scripts/tools/oldestCodeServer";

const RECENT_VSCODE = "1.114.0";

/** Kept in the environment, since mocha runs in processes of its own. */
export const isOldestEditor = (): boolean => process.env.TEST_EDITOR === "oldest";

/** Every editor that this work launches is the oldest VS Code that the manifest allows. */
export async function onOldestEditor<T>(work: () => Promise<T>): Promise<T> {
  process.env.TEST_EDITOR = "oldest";
  try {
    return await work();
  } finally {
    delete process.env.TEST_EDITOR;
  }
}

export function findEditor(): Promise<Command> {
  return isOldestEditor() ? findOldestCodeServer() : findCodeServer();
}

export function desktopVersion(): string {
  return isOldestEditor() ? OLDEST_VSCODE : RECENT_VSCODE;
}
