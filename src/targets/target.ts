import * as z from "zod";
import { problemInFile } from "../problem";
import { anchorSchema, locate, type Span } from "./anchor";

const fileSchema = z.string().min(1).describe("The file, relative to the workspace folder.");

export const targetSchema = z.strictObject({
  file: fileSchema,
  anchor: anchorSchema
    .optional()
    .describe("The part of the file to optimize. **Optimize this prompt** writes it from a selection."),
});

/** In settings, a whole file is just its name. */
export const targetSettingSchema = z.union([fileSchema, targetSchema]);

/** A place in a file that holds text to optimize. */
export type Target = z.infer<typeof targetSchema>;

export function targetOf(setting: z.infer<typeof targetSettingSchema>): Target {
  return typeof setting === "string" ? { file: setting } : setting;
}

/** Where the target lies in its file's text. A lost or ambiguous anchor is refused, never guessed. */
export function spanOf({ file, anchor }: Target, fileText: string): Span {
  const span = anchor ? locate(fileText, anchor) : { start: 0, end: fileText.length };
  if (typeof span === "object") return span;
  const cause = span === "lost" ? "is no longer there" : "now matches more than one place";
  throw problemInFile(
    file,
    undefined,
    `the selected prompt ${cause}. Select it again and choose Optimize this prompt.`,
  );
}

export function textOf(target: Target, fileText: string): string {
  const { start, end } = spanOf(target, fileText);
  return fileText.slice(start, end);
}
