import { Option, type Command } from "commander";
import * as z from "zod";
import { FLAGS, type FlagGroup } from "../tasks/settings/flagged";
import { taskSchema } from "../tasks/settings/schema";
import { isRecord } from "../text/json";
import { numberFrom, numberUpTo, wholeNumber } from "./flagValues";

type Schema = z.core.JSONSchema.BaseSchema;

interface SettingFlag {
  name: string;
  /** The setting that holds it, as `search` holds `selector`. */
  parent?: string;
  schema: Schema;
  group: FlagGroup;
  value?: string;
}

const ALL = Object.entries(taskSchema.shape).flatMap(([name, setting]): SettingFlag[] => {
  const flag = FLAGS.get(setting);
  if (!flag) return [];
  const schema = z.toJSONSchema(setting);
  if (!schema.properties) return [{ name, schema, ...flag }];
  return Object.entries(schema.properties).flatMap(([key, inner]) =>
    typeof inner === "object" ? { name: key, parent: name, schema: inner, ...flag } : [],
  );
});

/** The parts of the search are on by default, so they share `--without` and have no flags of their own. */
const isSwitch = ({ parent, schema }: SettingFlag): boolean =>
  parent === "search" && schema.type === "boolean";
export const SWITCH_NAMES = ALL.filter(isSwitch).map(({ name }) => name);

/** Adds the flag of each setting that the schema puts in this group. */
export function withSettingFlags(command: Command, group: FlagGroup): Command {
  for (const flag of ALL) if (flag.group === group && !isSwitch(flag)) command.addOption(optionOf(flag));
  return command;
}

/** The settings with those flags laid over them. */
export function withFlagged<Settings extends object>(settings: Settings, flags: object): Settings {
  const given = flags as Record<string, unknown> & { without?: string[] };
  const all = { ...settings } as Record<string, unknown>;
  for (const flag of ALL) {
    const { name, parent } = flag;
    const value = isSwitch(flag) ? (given.without?.includes(name) ? false : undefined) : given[name];
    if (value === undefined) continue;
    if (parent === undefined) all[name] = value;
    else all[parent] = { ...(all[parent] as object | undefined), [name]: value };
  }
  return all as Settings;
}

function optionOf({ name, schema, value = "text" }: SettingFlag): Option {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const option = (takes: string): Option =>
    new Option(`${flag} ${takes}`.trim(), schema.description?.replaceAll("`", ""));
  const { type, items, minimum, exclusiveMinimum, maximum } = schema;
  if (schema.enum) return option("<name>").choices(schema.enum.map(String));
  if (isRecord(items) && Array.isArray(items.enum))
    return option("<name...>").choices(items.enum.map(String));
  // One that takes a text or a list may be repeated.
  if (schema.anyOf?.some((one) => one.type === "array"))
    return option(`<${value}>`).argParser((given, earlier?: string | string[]) =>
      earlier === undefined ? given : [earlier, given].flat(),
    );
  if (type === "boolean") return option("");
  if (type === "integer") return option("<n>").argParser(wholeNumber(minimum ?? 1, maximum));
  if (type !== "number") return option(`<${value}>`);
  return option("<n>").argParser(
    exclusiveMinimum === 0 ? numberUpTo(maximum ?? Number.MAX_VALUE) : numberFrom(minimum ?? -Infinity),
  );
}
