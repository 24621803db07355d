import { applyEdits, modify, parseTree, type ParseError } from "jsonc-parser";
import { problemInFile } from "../../problem";
import { lineAt } from "../../text/lines";
import type { SettingPath } from "./readSettings";

export const SETTINGS_FILE = ".vscode/settings.json";

/** Edits the file's text, since VS Code's own update would drop the comments inside a setting. */
export function settingsWith(text: string, changes: readonly [path: SettingPath, value: unknown][]): string {
  const errors: ParseError[] = [];
  parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw problemInFile(
      SETTINGS_FILE,
      lineAt(text, errors[0].offset) + 1,
      "this is not valid JSON, so nothing was saved in it.",
    );

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  return changes.reduce(
    (text, [path, value]) => applyEdits(text, modify(text, path, value, { formattingOptions })),
    text,
  );
}
