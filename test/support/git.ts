import { execaSync } from "execa";

const OWN_SETTINGS = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export function git(folder: string, ...words: string[]): string {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  return execaSync("git", [...author, ...words], { cwd: folder, env: OWN_SETTINGS }).stdout;
}

/** Commits all that a folder holds, in a new repository if it is none yet, and returns the hash. */
export function commitAll(folder: string, subject = "Add the prompt"): string {
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--message", subject);
  return git(folder, "rev-parse", "HEAD");
}
