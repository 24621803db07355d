import { messageOf } from "../../problem";
import { isRecord } from "../../text/json";
import { compileSchema } from "../../text/jsonSchema";

/** Why a text can't stand in for an output schema, if it can't. */
export async function schemaFault(text: string, seed: string): Promise<string | undefined> {
  let schema: unknown;
  try {
    schema = JSON.parse(text);
    await compileSchema(schema);
  } catch (error) {
    return `is not a valid JSON Schema: ${messageOf(error)}`;
  }
  const present = new Set(requiredIn(schema, ""));
  const lost =
    seed.trim() === "" ? undefined : requiredIn(JSON.parse(seed), "").find((field) => !present.has(field));
  return lost && `lost the required field ${lost}`;
}

/** A field that is described counts twice, so that it must stay both required and described. */
function requiredIn(schema: unknown, path: string): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const { required, properties, ...rest } = schema as Record<string, unknown>;
  const fields = isRecord(properties) ? properties : {};
  const names = Array.isArray(required) ? required.map(String) : [];
  return [
    ...names.flatMap((name) => [
      path + name,
      ...(name in fields ? [`${path}${name} from its properties`] : []),
    ]),
    ...Object.entries(fields).flatMap(([name, field]) => requiredIn(field, `${path}${name}.`)),
    ...Object.entries(rest).flatMap(([key, inner]) =>
      requiredIn(inner, Array.isArray(schema) ? path : `${path}${key}.`),
    ),
  ];
}
