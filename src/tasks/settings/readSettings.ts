import * as z from "zod";
import type { ModelRole } from "../../models/chatModel";
import { providersFrom, type Providers } from "../../models/providers";
import { Problem, problemInSetting } from "../../problem";
import { targetOf, type Target } from "../../targets/target";
import { nearestTo } from "../../text/nearest";
import { ONLY_COMPONENT } from "../build/seed";
import { evaluatorSchema, type EvaluatorSettings } from "./evaluatorSettings";
import { nameOfModel, renamed } from "./modelSettings";
import { settingsSchema, taskSchema, type SettingName, type TaskSettings } from "./schema";

/** Settings as they were written, not yet checked. `gepa.providers` must come from the user's own. */
export type RawSettings = Partial<Record<SettingName, unknown>>;

export type SettingPath = (string | number)[];

/** A task with its evaluator and models looked up. One given by flags may have no name and no target. */
export interface Task extends Omit<TaskSettings, "target" | "targets" | "evaluator"> {
  name?: string;
  /** By component. */
  targets: Record<string, Target>;
  evaluators: WeightedEvaluator[];
}

export interface WeightedEvaluator {
  name: string;
  weight: number;
  settings: EvaluatorSettings;
}

export interface ConfiguredTarget {
  task: string;
  component: string;
  target: Target;
  path: SettingPath;
}

const NO_FORM_FITS = "it has none of the forms that are allowed";

/** Checks only what this task uses, so that a mistake in another doesn't block it. */
export function readTask(settings: RawSettings, name: string, env: NodeJS.ProcessEnv): Task {
  const tasks = entriesOf(settings, "gepa.tasks");
  if (!tasks.has(name))
    throw problemInSetting(["gepa.tasks"], `there is no task "${name}". ${namesIn(tasks)}`);
  const { target, targets, evaluator, ...rest } = checked(taskSchema, tasks.get(name), ["gepa.tasks", name]);

  const configured = targetsOf(name, { target, targets });
  if (target !== undefined && targets !== undefined)
    throw problemInSetting(["gepa.tasks", name, "targets"], "a task has either this or a target.");
  if (configured.length === 0)
    throw problemInSetting(["gepa.tasks", name, "target"], "this setting is required.");

  const defined = entriesOf(settings, "gepa.evaluators");
  const weights = typeof evaluator === "string" ? { [evaluator]: 1 } : evaluator;
  const evaluators = Object.entries(weights).map(([one, weight]) => {
    if (!defined.has(one))
      throw problemInSetting(
        ["gepa.tasks", name, "evaluator"],
        `gepa.evaluators has no "${one}". ${namesIn(defined)}`,
      );
    return {
      name: one,
      weight,
      settings: checked(evaluatorSchema, defined.get(one), ["gepa.evaluators", one]),
    };
  });
  const defaults = defaultModels(settings, env);
  return {
    ...defaults,
    ...rest,
    // A promptfoo project names its own model.
    taskModel: renamed(
      rest.taskModel,
      nameOfModel(rest.taskModel) ?? (rest.promptfoo ? undefined : defaults.taskModel),
    ),
    name,
    targets: Object.fromEntries(configured.map(({ component, target }) => [component, target])),
    evaluators,
  };
}

export function defaultModels(
  settings: RawSettings,
  env: NodeJS.ProcessEnv,
): { taskModel?: string; criticModel?: string; reflectionModel?: string } {
  const model = (name: `gepa.${ModelRole}Model`, variable: string | undefined): string | undefined =>
    checked(settingsSchema.shape[name], settings[name] ?? "", [name]) || variable || undefined;
  return {
    taskModel: model("gepa.taskModel", env.GEPA_TASK_MODEL),
    criticModel: model("gepa.criticModel", env.GEPA_CRITIC_MODEL),
    reflectionModel: model("gepa.reflectionModel", env.GEPA_REFLECTION_MODEL),
  };
}

export function readProviders(settings: RawSettings, env: NodeJS.ProcessEnv): Providers {
  const name = "gepa.providers";
  return providersFrom(checked(settingsSchema.shape[name], settings[name] ?? {}, [name]), env);
}

/** Every task's targets, even where the rest of the task is wrong. */
export function readTargets(settings: RawSettings): ConfiguredTarget[] {
  const { target, targets } = taskSchema.shape;
  return [...entriesOf(settings, "gepa.tasks")].flatMap(([name, task]) =>
    targetsOf(name, z.object({ target, targets }).safeParse(task).data ?? {}),
  );
}

function targetsOf(
  task: string,
  { target, targets = {} }: Pick<TaskSettings, "target" | "targets">,
): ConfiguredTarget[] {
  return Object.entries(target === undefined ? targets : { [ONLY_COMPONENT]: target }).map(
    ([component, setting]) => ({
      task,
      component,
      target: targetOf(setting),
      path: ["gepa.tasks", task, ...(target === undefined ? ["targets", component] : ["target"])],
    }),
  );
}

/** The evaluators that are fit to be offered. */
export function readEvaluators(settings: RawSettings): [name: string, evaluator: EvaluatorSettings][] {
  return [...entriesOf(settings, "gepa.evaluators")].flatMap(([name, evaluator]) => {
    const { data } = evaluatorSchema.safeParse(evaluator);
    return data ? [[name, data]] : [];
  });
}

/** Every task's, even that of a task with a fault. */
export function testsetsIn(settings: RawSettings): string[] {
  const tasks = z.record(z.string(), z.unknown()).safeParse(settings["gepa.tasks"]).data ?? {};
  const withTestset = z.object({ testset: z.string() });
  return Object.values(tasks).flatMap((task) => withTestset.safeParse(task).data?.testset ?? []);
}

export function entriesOf(settings: RawSettings, name: SettingName): Map<string, unknown> {
  return new Map(Object.entries(checked(z.record(z.string(), z.unknown()), settings[name] ?? {}, [name])));
}

export function settingAt(root: unknown, path: Readonly<SettingPath>): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], root);
}

export function checked<T>(schema: z.ZodType<T>, value: unknown, path: readonly string[]): T {
  const { data, error } = schema.safeParse(value, { error: wordsFor });
  if (!error) return data;
  // A mistyped name also leaves the right one missing, and is the more useful thing to hear.
  throw problemOfIssue(
    error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0],
    path,
  );
}

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "this setting is required";
  if (issue.code === "invalid_union" && issue.errors.length > 0) return NO_FORM_FITS;
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  const meant = nearestTo(issue.keys[0] ?? "", known);
  return `there is no such setting.${meant === undefined ? "" : ` Did you mean "${meant}"?`}`;
}

function problemOfIssue(
  issue: z.core.$ZodIssue | undefined,
  parentPath: readonly (string | number)[],
): Problem {
  const path = [
    ...parentPath,
    ...(issue?.path ?? []).map((key) => (typeof key === "number" ? key : String(key))),
  ];
  if (issue?.code === "unrecognized_keys")
    return problemInSetting([...path, ...issue.keys.slice(0, 1)], issue.message);
  if (issue?.code === "invalid_key") return problemOfIssue(issue.issues[0], path);
  // Of a union's forms, the one that the user meant is the one that fails further in.
  const forms = issue?.code === "invalid_union" ? issue.errors.flat() : [];
  const inner =
    forms.find(({ code, path }) => path.length > 0 || code === "unrecognized_keys") ??
    (issue?.message === NO_FORM_FITS && (forms.find(({ code }) => code !== "invalid_type") ?? forms[0]));
  return inner ? problemOfIssue(inner, path) : problemInSetting(path, `${issue?.message ?? "invalid"}.`);
}

function namesIn(entries: ReadonlyMap<string, unknown>): string {
  return entries.size ? `It has ${[...entries.keys()].join(", ")}.` : "It is empty.";
}
