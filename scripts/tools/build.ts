import { execa } from "execa";
import { ROOT } from "./paths";

const run = execa({ cwd: ROOT });

export async function build(): Promise<void> {
  console.error("Building.");
  await run`${process.execPath} esbuild.js`;
}

/** Builds too: vsce runs the `vscode:prepublish` script. */
export async function buildVsix(): Promise<void> {
  console.error("Building and packaging the extension.");
  await run`npm run package`;
}
