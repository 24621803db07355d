import * as z from "zod";

/** Each type, with the keys that it reads. */
const KEYS = {
  equals: ["value", "any", "ignoreCase"],
  contains: ["value", "any", "ignoreCase", "wholeWords"],
  startsWith: ["value", "any", "ignoreCase"],
  endsWith: ["value", "any", "ignoreCase"],
  regex: ["value", "any", "ignoreCase"],
  number: ["value", "any", "tolerance", "relative"],
  list: ["value", "any", "ignoreCase", "ignoreOrder"],
  json: ["inText"],
  jsonSchema: ["value", "inText"],
  jsonFields: ["value", "any", "fields", "ignoreCase", "ignoreOrder", "ignoreExtra"],
  length: ["min", "max", "unit"],
  toolCall: ["value", "any", "ignoreCase", "ignoreOrder", "ignoreExtra"],
  critic: ["value"],
} as const;

export type CheckType = keyof typeof KEYS;
export const CHECK_TYPES = Object.keys(KEYS) as [CheckType, ...CheckType[]];

const ALWAYS = ["type", "weight", "negate", "objective"];
const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);

export const checkSchema = z
  .strictObject({
    type: z.enum(CHECK_TYPES).describe("What is checked."),
    value: z
      .union([z.string().min(1), z.number(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
      .optional()
      .describe(
        "What every row expects: a text, pattern, number, list, schema, object, tool or rubric. `{{name}}` in a text takes a column. By default, each row's `expected` column.",
      ),
    ignoreCase: flag("Treat upper and lower case alike."),
    any: flag("A list, as the value or in the expected column, holds several right answers. One is enough."),
    wholeWords: flag("`contains`: the text must not be part of a longer word or number."),
    ignoreOrder: flag(
      "`list`, `jsonFields` and a `toolCall`'s arguments: a list's items may be in any order.",
    ),
    ignoreExtra: flag("`jsonFields` and `toolCall`: fields and calls that weren't expected cost nothing."),
    tolerance: z.number().nonnegative().optional().describe("`number`: how far off it may be. By default 0."),
    relative: flag("`number`: the tolerance is a share of the expected number."),
    inText: flag("`json` and `jsonSchema`: a fence or words around the JSON are allowed."),
    fields: z
      .array(z.string())
      .min(1)
      .optional()
      .describe("`jsonFields`: the dotted paths to compare. By default all that are expected."),
    min: z.int().nonnegative().optional().describe("`length`: the least."),
    max: z.int().nonnegative().optional().describe("`length`: the most."),
    unit: z.enum(["characters", "words"]).optional().describe("`length`: by default characters."),
    weight: z.number().nonnegative().optional().describe("Its share of the score. By default 1."),
    negate: flag("The output must fail it."),
    objective: z.string().min(1).optional().describe("Also report its score under this name."),
  })
  .superRefine((check, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message });
    const known: readonly string[] = [...ALWAYS, ...KEYS[check.type]];
    for (const [key, value] of Object.entries<unknown>(check))
      if (value !== undefined && !known.includes(key))
        refuse(key, `a ${check.type} check has no such setting`);
    if (check.type === "length" && (check.min ?? check.max) === undefined)
      refuse("max", "a length check needs a min or a max");
    if ((check.min ?? 0) > (check.max ?? Infinity)) refuse("min", "it is above the max");
    if (check.type === "critic" && typeof check.value !== "string")
      refuse("value", "a critic check needs its rubric");
  });

export type Check = z.infer<typeof checkSchema>;

/** An assertion of another tool that we can't run. It stays on its row, so that it is never quietly left out. */
export interface UnsupportedCheck {
  type: "unsupported";
  name: string;
}

/** Whether it needs its row's right answer. To some checks a blank one means no call, or no item. */
export function needsAnswer(check: Check): boolean {
  return needsValue(check) && check.value === undefined && check.type !== "toolCall" && check.type !== "list";
}

/** Whether it needs a value, its own or its row's. */
export function needsValue({ type, negate }: Check): boolean {
  return type !== "json" && type !== "length" && !(type === "toolCall" && negate);
}
