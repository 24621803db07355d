import * as z from "zod";
import { anchorSchema } from "./anchor";
import { isProse } from "./fileKinds";
import { hasFormat } from "./formats";

const fileSchema = z.string().min(1).describe("The file, relative to the workspace folder.");

export const targetSchema = z
  .strictObject({
    file: fileSchema,
    name: z
      .string()
      .min(1)
      .optional()
      .describe(
        "A string's name in source code, or a dotted path in YAML, JSON, TOML or a Markdown header. `NAME.*` is each string of a dictionary.",
      ),
    anchor: anchorSchema
      .optional()
      .describe("A part of the file, taken as it is. **Optimize this prompt** writes it from a selection."),
    literal: anchorSchema
      .optional()
      .describe(
        "A string that has no name of its own, known by any two of these four texts. **Optimize this prompt** writes it from the cursor.",
      ),
    frozen: z
      .array(z.string().regex(/\S/, "a frozen text can't be blank"))
      .optional()
      .describe("Lines that no proposal may change. **Freeze these lines** writes them."),
    maxLength: z.int().positive().optional().describe("The most characters of this text."),
    outputSchema: z
      .boolean()
      .optional()
      .describe("It is a JSON Schema for the task model's output: a JSON file, or an object in one."),
    ranges: z
      .record(
        z.string(),
        z
          .tuple([z.number(), z.number()])
          .refine(([lowest, highest]) => lowest < highest, "the lowest must come first"),
      )
      .refine((ranges) => Object.keys(ranges).length > 0, "name a setting at least")
      .optional()
      .describe(
        'Makes it generation settings: the numbers of these names under `name`, each within its range, as in `{ "temperature": [0, 1] }`.',
      ),
  })
  .refine(
    ({ name, anchor, literal, ranges }) => [name ?? ranges, anchor, literal].filter(Boolean).length <= 1,
    "a target has only one of a name, an anchor and a literal",
  );

/** In settings, it may be just `FILE` or `FILE#NAME`. */
export const targetSettingSchema = z.union([fileSchema, targetSchema]);

/** A place in a file that holds text to optimize. */
export type Target = z.infer<typeof targetSchema>;
export type TargetSetting = z.infer<typeof targetSettingSchema>;

export function targetOf(setting: TargetSetting): Target {
  if (typeof setting !== "string") return setting;
  // A folder or a file may have a # in its own name.
  const mark =
    [...setting.matchAll(/#(?=.)/g)].find(({ index }) => hasFormat(setting.slice(0, index))) ??
    (hasFormat(setting) || isProse(setting) ? undefined : /(?<=\.[a-z]\w*)#[^/\\]+$/i.exec(setting));
  return mark
    ? { file: setting.slice(0, mark.index), name: setting.slice(mark.index + 1) }
    : { file: setting };
}

/** The short form, where that says it all. */
export function settingOf(target: Target): TargetSetting {
  const said = Object.entries(target as Record<string, unknown>).filter(([, value]) => value !== undefined);
  return said.every(([key]) => key === "file" || key === "name") ? labelOf(target) : target;
}

export function labelOf({ file, name }: Target): string {
  return name === undefined ? file : `${file}#${name}`;
}

/** A short name for a task or a component. It has no dot, which would make a setting's path ambiguous. */
export function shortNameOf({ file, name, ranges }: Target): string {
  const stem = file.replace(/^.*\/|\.[^.]*$/g, "").replaceAll(".", "-") || "prompt";
  return ranges
    ? "settings"
    : (name?.split(".").findLast((part) => /\p{L}/u.test(part) && !/^(?:__doc__|return)$/.test(part)) ??
        stem);
}
