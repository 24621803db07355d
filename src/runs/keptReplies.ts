import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { parsedJson } from "../text/json";
import { makeDataFolder } from "./runFolders";

/** A provider may change the model behind a name, so no reply is trusted for long. */
const MOST_DAYS = 7;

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
      const days = (Date.now() - statSync(file).mtimeMs) / 86_400_000;
      return days <= MOST_DAYS ? parsedJson(readFileSync(file, "utf8")) : undefined;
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
        mkdirSync(this.folder, { recursive: true });
        writeFileSync(ignoreFile, "*\n");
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
    const { length } = names.filter((name) => name.endsWith(".json"));
    return `Cleared ${length} kept ${length === 1 ? "reply" : "replies"}.`;
  }
}
