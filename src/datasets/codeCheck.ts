import * as z from "zod";
import type { Row } from "../record/row";
import { isRecord } from "../text/json";
import { checkSchema } from "./checkSchema";
import { checksOf } from "./columns";

const programSchema = z.union([
  z.strictObject({ language: z.enum(["javascript", "python"]), code: z.string() }),
  z.strictObject({
    language: z.enum(["javascript", "python"]),
    file: z.string(),
    name: z.string().optional(),
  }),
]);

/** An assertion of promptfoo's that runs code. Only a row can bring one, and it runs only once it is approved. */
export const codeCheckSchema = z.strictObject({
  type: z.literal("code"),
  /** By which a user can go without it. */
  name: z.string(),
  /** Each is given what the one before made of the output. */
  transforms: z.array(programSchema).optional(),
  judge: z.union([programSchema, checkSchema]),
  threshold: z.number().optional(),
  /** What the code finds in `context.config` and `context.test.metadata`. */
  config: z.json().optional(),
  metadata: z.json().optional(),
  weight: z.number().nonnegative().optional(),
  negate: z.boolean().optional(),
  objective: z.string().optional(),
});

export type Program = z.infer<typeof programSchema>;
export type CodeCheck = z.infer<typeof codeCheckSchema>;

/** Each once, but for those of the assertions that the user goes without. */
export function programsIn(
  rows: readonly Row[],
  without: readonly string[] = [],
): { judges: Program[]; transforms: Program[] } {
  const checks = rows
    .flatMap(checksOf)
    .filter(isCodeCheck)
    .flatMap((check) => codeCheckSchema.safeParse(check).data ?? [])
    .filter(({ name }) => !without.includes(name));
  const distinct = (programs: Program[]): Program[] => [
    ...new Map(programs.map((program) => [JSON.stringify(program), program])).values(),
  ];
  return {
    judges: distinct(checks.flatMap(({ judge }) => ("language" in judge ? judge : []))),
    transforms: distinct(checks.flatMap(({ transforms = [] }) => transforms)),
  };
}

export function isCodeCheck(check: unknown): boolean {
  return isRecord(check) && check.type === "code";
}

export function labelOfProgram(program: Program): string {
  return "code" in program ? program.code.trim() : [program.file, program.name].filter(Boolean).join(":");
}
