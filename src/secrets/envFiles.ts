import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { decodeText } from "../text/decode";

const ENV_FILE = /^\.env(?:rc|[.-].*)?$|\.env$/;
const NOT_THE_USERS = /^(?:\.(?!devcontainer$|vscode$)|(?:node_modules|venv|site-packages|target|vendor)$)/;
/** Deep enough for `services/api/config/.env`. */
const DEPTH = 3;
const MOST_BYTES = 1e6;

/** The text of each `.env` file that a program which runs in a folder is likely to load. */
export async function envFileTexts(folder: string): Promise<string[]> {
  const files = [...(await filesBelow(folder, DEPTH)), ...filesAbove(folder)];
  return (await Promise.all(files.map((file) => textOf(file).catch(() => "")))).filter(Boolean);
}

async function filesBelow(folder: string, depth: number): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const files = entries.filter(({ name }) => ENV_FILE.test(name)).map(({ name }) => join(folder, name));
  for (const entry of depth > 0 ? entries : [])
    if (entry.isDirectory() && !NOT_THE_USERS.test(entry.name))
      files.push(...(await filesBelow(join(folder, entry.name), depth - 1)));
  return files;
}

/** Python's dotenv looks upward. */
function filesAbove(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [] : [join(parent, ".env"), ...filesAbove(parent)];
}

/** A `.env` may also be a virtual environment, or a password manager's pipe, which would block. */
async function textOf(file: string): Promise<string> {
  const stats = await stat(file);
  return stats.isFile() && stats.size <= MOST_BYTES ? decodeText(await readFile(file)) : "";
}
