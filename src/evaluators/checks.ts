import * as z from "zod";
import { withLineFeeds } from "../text/decode";

export const CHECK_TYPES = ["equals", "contains"] as const;

export const checkSchema = z.strictObject({
  type: z
    .enum(CHECK_TYPES)
    .describe(
      "`equals`: the output is the expected text, white space around it aside. `contains`: it holds the expected text.",
    ),
  value: z
    .string()
    .min(1)
    .optional()
    .describe("The expected text for every row. By default, each row's `expected` column."),
  ignoreCase: z.boolean().optional().describe("Treat upper and lower case alike."),
});

export type Check = z.infer<typeof checkSchema>;

/** Why the output fails a check, in words for the reflection model. Undefined if it passes. */
export function complaintOf(
  { type, ignoreCase }: Check,
  output: string,
  expected: string,
): string | undefined {
  const comparable = (text: string): string =>
    withLineFeeds(ignoreCase ? text.toLowerCase() : text)
      .normalize()
      .trim();
  const [got, wanted] = [comparable(output), comparable(expected)];
  const shown = JSON.stringify(expected.trim());
  if (type === "contains")
    return got.includes(wanted) ? undefined : `Wrong: the output must contain ${shown}.`;
  if (got === wanted) return undefined;
  return wanted !== "" && wordsOf(got).includes(wordsOf(wanted))
    ? `Nearly: the output must be ${shown} alone, with nothing around it.`
    : `Wrong: the right answer is ${shown}.`;
}

/** Marks where words start and end, so that "unsafe" is not nearly "safe". */
function wordsOf(text: string): string {
  return text.replace(/[\p{L}\p{N}]+/gu, "\0$&\0");
}
