import type { Options, ValidateFunction } from "ajv";
import { isRecord } from "./json";

/** Providers add keywords and formats of their own, which are let through. */
const OPTIONS: Options = {
  strict: false,
  addUsedSchema: false,
  logger: false,
  allErrors: true,
};

/** Throws if it is no valid JSON Schema. */
export async function compileSchema(schema: unknown): Promise<ValidateFunction> {
  if (!isRecord(schema)) throw new Error("it must be an object");
  const { $schema, ...rest } = schema;
  const isOld = typeof $schema === "string" && $schema.includes("draft-0");
  const { default: Ajv } = isOld ? await import("ajv") : await import("ajv/dist/2020.js");
  const { default: addFormats } = await import("ajv-formats");
  return addFormats(new Ajv(OPTIONS), { keywords: false }).compile(rest);
}
