import type { Tool } from "../models/chatModel";
import type { Json } from "../record/row";
import { isRecord } from "../text/json";
import { settingsIn, type Settings } from "./promptFiles";

// The newer Prompty describes values by kinds of its own. These are the JSON Schemas that it sends OpenAI for them.

const TYPES = ["string", "integer", "number", "boolean", "array", "object"];

/** A list with names, or a record by name, where a bare value is the default. */
export function namedIn(collection: Json | undefined): Settings[] {
  if (Array.isArray(collection)) return collection.map(settingsIn);
  return Object.entries(settingsIn(collection)).map(([name, one]) => ({
    name,
    ...(isRecord(one) ? one : { default: one }),
  }));
}

/** Only functions are offered to the model, and without the parameters that are bound to an input. */
export function toolsOf(tools: readonly Settings[]): Tool[] {
  return tools
    .filter(({ kind }) => kind === "function")
    .map(({ name, description, parameters, bindings, strict }) => {
      const bound = namedIn(bindings).map((binding) => binding.name);
      const all = namedIn(parameters);
      const free = all.filter((parameter) => !bound.includes(parameter.name));
      const schema = { ...objectOf(free, strict === true), ...(strict && { additionalProperties: false }) };
      return {
        name: textOf(name),
        ...(description && { description: textOf(description) }),
        ...(all.length > 0 && { parameters: schema }),
        ...(strict && { strict: true }),
      };
    });
}

export function responseFormatOf(outputs: readonly Settings[]): object {
  const schema = { ...objectOf(outputs, true), additionalProperties: false };
  return { type: "json_schema", json_schema: { name: "structured_output", strict: true, schema } };
}

/** A strict schema must require every property, so there an optional one may be null. */
function objectOf(fields: readonly Settings[], isStrict: boolean): object {
  const required = fields.filter((field) => isStrict || field.required).map(({ name }) => name);
  const properties = fields.map((field): [string, object] => [
    textOf(field.name),
    schemaOf(field, isStrict, isStrict && !field.required),
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

function schemaOf(field: Settings, isStrict: boolean, isOptional = false): object {
  const { kind, description, enumValues: values, anyOf } = field;
  const type = kind === "float" ? "number" : TYPES.find((one) => one === kind);
  const mayBeNull = isOptional || field.nullable === true;
  const branches = namedIn(anyOf).map((branch) => schemaOf(branch, isStrict));
  return {
    ...(kind === "object" && {
      ...objectOf(namedIn(field.properties), isStrict),
      additionalProperties: false,
    }),
    ...(type && { type: mayBeNull ? [type, "null"] : type }),
    ...(description && { description }),
    ...(Array.isArray(values) && { enum: [...new Set([...values, ...(mayBeNull ? [null] : [])])] }),
    ...(kind === "array" && { items: schemaOf(settingsIn(field.items), isStrict) }),
    ...(kind === "union" && { anyOf: [...branches, ...(mayBeNull ? [{ type: "null" }] : [])] }),
  };
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? "");
}
