import * as z from "zod";
import { settingsSchema } from "../../src/tasks/settings/schema";

type Schema = z.core.JSONSchema.BaseSchema;

export function settingsReference(): string {
  const sections = Object.entries(settingsSchema.shape).map(([name, setting]) => {
    const schema = z.toJSONSchema(setting);
    const entry = schema.additionalProperties;
    const tables = typeof entry === "object" ? (entry.oneOf ?? [entry]).map(tableOf) : [];
    return [`## \`${name}\``, schema.description, ...tables].join("\n\n");
  });
  const notice = "<!-- Generated from src/tasks/settings/schema.ts by `npm run generate`. -->";
  return ["# Settings", notice, "A key marked * is required where its parent is given.", ...sections].join(
    "\n\n",
  );
}

function tableOf(schema: Schema): string {
  return ["| Key | Type | Meaning |", "|-|-|-|", ...rowsOf(schema, "")].join("\n");
}

function rowsOf(schema: Schema, prefix: string): string[] {
  const { anyOf = [], items, additionalProperties, properties = {}, required = [] } = schema;
  return [
    ...anyOf.flatMap((form) => rowsOf(form, prefix)),
    ...(isSchema(items) ? rowsOf(items, `${prefix}[]`) : []),
    ...(isSchema(additionalProperties) ? rowsOf(additionalProperties, `${prefix}.NAME`) : []),
    ...Object.entries(properties).flatMap(([key, child]) => {
      if (!isSchema(child)) return [];
      const path = prefix ? `${prefix}.${key}` : key;
      return [
        `| \`${path}\`${required.includes(key) ? "\\*" : ""} | ${typeOf(child)} | ${child.description ?? ""} |`,
        ...rowsOf(child, path),
      ];
    }),
  ];
}

function typeOf(schema: Schema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  return (values?.map((value) => `\`${String(value)}\``) ?? schema.anyOf?.map(typeOf) ?? [schema.type]).join(
    " or ",
  );
}

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && !Array.isArray(value);
}
