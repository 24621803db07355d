import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { messageOf, problemInFile } from "../problem";
import { entriesOf, type RawSettings } from "../tasks/settings/readSettings";
import { SETTINGS_FILE } from "../tasks/settings/settingsText";
import { decodeText } from "../text/decode";
import { lineAt } from "../text/lines";
import { userSettingsPath } from "./userSettings";
import { workspaceSettingsFor } from "./workspaceFile";

/** The folder's settings over its workspace's and the user's, as the editor sees them. Providers are only ever the user's. */
export async function readSettingsFiles(folder: string, env: NodeJS.ProcessEnv): Promise<RawSettings> {
  const user = await readSettingsFile(userSettingsPath(env));
  const workspace = await workspaceSettingsFor(folder, env, readSettingsFile);
  const own = await readSettingsFile(join(folder, SETTINGS_FILE));
  const joined = (name: "gepa.tasks" | "gepa.evaluators"): object =>
    Object.fromEntries([user, workspace, own].flatMap((settings) => [...entriesOf(settings, name)]));
  return {
    ...user,
    ...workspace,
    ...own,
    "gepa.tasks": joined("gepa.tasks"),
    "gepa.evaluators": joined("gepa.evaluators"),
    "gepa.providers": user["gepa.providers"],
  };
}

async function readSettingsFile(file: string): Promise<RawSettings> {
  if (!existsSync(file)) return {};
  const text = decodeText(
    await readFile(file).catch((error: unknown) => {
      throw problemInFile(file, undefined, `the settings can't be read: ${messageOf(error)}`);
    }),
  );
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    throw problemInFile(
      file,
      lineAt(text, first.offset) + 1,
      `this is not valid JSON (${printParseErrorCode(first.error)}).`,
    );
  }
  return settings as RawSettings;
}
