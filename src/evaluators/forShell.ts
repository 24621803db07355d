/** Only the variables that hold a path of ours: cmd would run whatever a row's text holds. */
const PATH_VARIABLE = /\$(?:(GEPA_\w+_FILE)\b|\{(GEPA_\w+_FILE)\})/g;

/**
 * A command and its environment as this system's shell needs them, so that one task serves a whole team.
 * On Windows that is cmd, Python is `python`, and it reads our UTF-8 files in a local code page unless told not to.
 */
export function forShell(
  command: string,
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
): { command: string; env: NodeJS.ProcessEnv } {
  if (platform !== "win32") return { command, env };
  return {
    command: command
      .replace(PATH_VARIABLE, "%$1$2%")
      .replace(/^python3(?=\s|$)/, "python")
      .replace(/^\.\/\S+/, (program) => program.replaceAll("/", "\\")),
    env: { PYTHONUTF8: "1", ...env },
  };
}
