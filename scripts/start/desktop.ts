import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { EXAMPLES, ROOT } from "../tools/paths";

const MAC_COMMAND = "Applications/Visual Studio Code.app/Contents/Resources/app/bin/code";

/** The command of the user's own VS Code, if they have one. */
export async function findDesktop(): Promise<string | undefined> {
  const commands = ["code", join("/", MAC_COMMAND), join(homedir(), MAC_COMMAND)];
  const found = await Promise.all(commands.map((command) => which(command, { nothrow: true })));
  return found.find((path) => path !== null);
}

/** Opens the examples in a new window that loads the extension from this checkout, installing nothing. */
export async function openInDesktop(code: string, env: NodeJS.ProcessEnv): Promise<void> {
  console.error("Opening examples/ in VS Code.");
  await execa(code, ["--new-window", `--extensionDevelopmentPath=${ROOT}`, EXAMPLES], {
    env,
    stdio: "inherit",
  });
}
