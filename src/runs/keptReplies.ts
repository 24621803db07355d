import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { replaceFile } from "../replaceFile";
import { parsedJson } from "../text/json";
import { makeDataFolder } from "./runFolders";

/** A provider may change the model behind a name, so no reply is trusted for long. */
const TRUSTED_MS = 7 * 86_400_000;

/** The time up to which what a model said is no longer trusted: it is too old, or the user has cleared it. */
export function lapsedUpTo(workspace: string): number {
  const file = clearedFileIn(workspace);
  const cleared = existsSync(file) ? Date.parse(readFileSync(file, "utf8")) : 0;
  return Math.max(Date.now() - TRUSTED_MS, cleared || 0);
}

function clearedFileIn(workspace: string): string {
  return join(workspace, ".gepa", "replies-cleared");
}

/** A workspace's model replies, in a file each, so that several processes can share them. */
export class KeptReplies {
  private readonly folder: string;

  constructor(private readonly workspace: string) {
    this.folder = join(workspace, ".gepa", "replies");
  }

  /** Undefined where the user has switched them off. */
  static of(workspace: string, env: NodeJS.ProcessEnv): KeptReplies | undefined {
    return env.GEPA_REUSE_REPLIES === "0" ? undefined : new KeptReplies(workspace);
  }

  /** One that is torn, old or can't be read is not there. */
  get(key: string): unknown {
    try {
      const file = join(this.folder, `${key}.json`);
      const age = Date.now() - statSync(file).mtimeMs;
      return age <= TRUSTED_MS ? parsedJson(readFileSync(file, "utf8")) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, reply: object): void {
    try {
      // Replies hold rows' text. This folder ignores itself, whatever has become of the rules above it.
      const ignoreFile = join(this.folder, ".gitignore");
      if (!existsSync(ignoreFile) || statSync(ignoreFile).size === 0) {
        makeDataFolder(this.workspace);
        replaceFile(ignoreFile, "*\n");
      }
      writeFileSync(join(this.folder, `${key}.json`), JSON.stringify(reply), { mode: 0o600 });
    } catch {
      // The work has its reply, and only a later run's saving is lost.
    }
  }

  /** Returns a sentence on how many there were. */
  async clear(): Promise<string> {
    const names = existsSync(this.folder) ? await readdir(this.folder) : [];
    await rm(this.folder, { recursive: true, force: true });
    // Verdicts are in records that a team shares and that never change, so they are passed over by their time.
    if (existsSync(join(this.workspace, ".gepa", "splits"))) {
      makeDataFolder(this.workspace);
      replaceFile(clearedFileIn(this.workspace), new Date().toISOString());
    }
    const { length } = names.filter((name) => name.endsWith(".json"));
    return `Cleared ${length} kept ${length === 1 ? "reply" : "replies"}.`;
  }
}
