import { isRecord } from "../text/json";

const KEPT = ["type", "required", "enum", "const", "$ref", "title"];
const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];

/** A JSON Schema as Anthropic takes it. As in its own SDK, objects are closed, and a rule that it can't enforce is told in words. */
export function strictSchemaOf(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(strictSchemaOf);
  if (!isRecord(schema)) return schema;
  const { description, ...rules } = schema;
  const strict: Record<string, unknown> = {};
  const words = typeof description === "string" ? [description] : [];
  for (const [key, value] of Object.entries(rules)) {
    if (["properties", "$defs", "definitions"].includes(key) && isRecord(value))
      strict[key] = Object.fromEntries(
        Object.entries(value).map(([name, one]) => [name, strictSchemaOf(one)]),
      );
    else if (["items", "anyOf", "oneOf", "allOf"].includes(key))
      strict[key === "oneOf" ? "anyOf" : key] = strictSchemaOf(value);
    else if (isEnforced(key, value)) strict[key] = value;
    else if (!key.startsWith("$") && key !== "additionalProperties")
      words.push(`${key}: ${JSON.stringify(value)}`);
  }
  if ([schema.type].flat().includes("object")) strict.additionalProperties = false;
  return { ...strict, ...(words.length > 0 && { description: words.join("\n") }) };
}

function isEnforced(key: string, value: unknown): boolean {
  if (key === "format") return FORMATS.includes(String(value));
  return key === "minItems" ? Number(value) <= 1 : KEPT.includes(key);
}
